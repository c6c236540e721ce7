package dev.fusebox.core.bridge;

import java.lang.invoke.MethodHandles.Lookup;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entry point through which woven code calls the agent. Each woven method has a site, which is
 * an instance of this class that the method finds by its id. The default implementations do
 * nothing, and are what a method gets once its site has been removed.
 *
 * <p>The build renames this class and {@link Ticket} to {@code java.lang.FuseboxBridge2} and {@code
 * FuseboxTicket2}, and the agent defines them in that package, which every class loader and module
 * can reach. They outlive a detach, so they name no other class of the agent. Raise the number with
 * any change to their members: a JVM that has met an earlier agent still has that one's classes.
 */
public class Bridge {

  private static final Bridge REMOVED = new Bridge();

  private static volatile @Nullable Bridge[] sites = new Bridge[64];
  private static int nextId;

  protected Bridge() {}

  /** Adds a site, under an id that this JVM never uses again. */
  public static synchronized int add(Bridge site) {
    @Nullable Bridge[] table = nextId < sites.length ? sites : Arrays.copyOf(sites, nextId * 2);
    table[nextId] = site;
    sites = table;
    return nextId++;
  }

  /** Makes the woven code of a site do nothing. */
  public static void remove(int id) {
    replace(id, null);
  }

  /** Sends the calls that start from now on to another site. */
  public static synchronized void replace(int id, @Nullable Bridge site) {
    @Nullable Bridge[] table = sites;
    table[id] = site;
    sites = table;
  }

  /** The site with this id, or one that does nothing if it was removed. */
  public static Bridge site(int id) {
    Bridge site = sites[id];
    return site == null ? REMOVED : site;
  }

  /** Reads the clock, for the start of a call. */
  public long now() {
    return 0;
  }

  /**
   * Starts a call without its arguments. Returns null if the guards need them, in which case the
   * woven method must call {@link #begin}.
   */
  @OutOfLine
  public final @Nullable Ticket enter(@Nullable Object self, long now) {
    return admit(self, now);
  }

  /**
   * Starts a call whose guards need its arguments. If the JIT compiler inlines this method, it may
   * avoid allocating the array.
   */
  public final Ticket begin(
      Lookup caller, @Nullable Object self, @Nullable Object[] args, long now) {
    return admit(caller, self, args, now);
  }

  protected @Nullable Ticket admit(@Nullable Object self, long now) {
    return Ticket.UNGUARDED;
  }

  protected Ticket admit(Lookup caller, @Nullable Object self, @Nullable Object[] args, long now) {
    return Ticket.UNGUARDED;
  }

  /** Runs before a hooked method of a library. Returns a token for {@link #after}. */
  public @Nullable Object before(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    return null;
  }

  /** Whether a hooked method must leave out its body, given what {@link #before} returned. */
  public boolean replaces(@Nullable Object token) {
    return false;
  }

  /** Runs after a hooked method of a library, and returns or throws what its caller gets. */
  public @Nullable Object after(
      @Nullable Object token, @Nullable Object returned, @Nullable Throwable thrown)
      throws Throwable {
    if (thrown != null) {
      throw thrown;
    }
    return returned;
  }
}
