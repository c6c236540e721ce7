package dev.fusebox.agent.bridge;

import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All that woven code knows of the agent: a table of sites, each an instance of this class.
 *
 * <p>The build renames it to {@code java.lang.FuseboxBridge}, and the agent defines it in that
 * package, which every class loader and module can reach. It outlives a detach, so it names JDK
 * types only and has no nested classes. Each method's default does nothing, which is what a site
 * does once it has been removed. Woven code keeps its site in a local variable, so a call ends on
 * the site on which it began.
 */
public class Bridge {
  /** The ticket of a call that the agent leaves alone. */
  public static final Object PASS = new Object();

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
  public static synchronized void remove(int id) {
    @Nullable Bridge[] table = sites;
    table[id] = null;
    sites = table;
  }

  /** The site with this id, or one that does nothing if it was removed. */
  public static Bridge site(int id) {
    Bridge site = sites[id];
    return site == null ? REMOVED : site;
  }

  /** The reading of the clock with which a call starts. */
  public long now() {
    return 0;
  }

  /** Starts a call of a woven method. Returns its ticket, or null if it needs {@link #begin}. */
  public @Nullable Object enter(@Nullable Object self, long now) {
    return PASS;
  }

  /** Starts a call that depends on its arguments, or is not admitted at once. */
  public Object begin(
      MethodHandles.Lookup caller, @Nullable Object self, @Nullable Object[] args, long now) {
    return PASS;
  }

  /** Whether the call with this ticket must leave out the method's body. */
  public boolean skips(Object ticket) {
    return false;
  }

  /** Ends a call whose body returned. False if it needs {@link #settle} instead. */
  public boolean exit(Object ticket, long start) {
    return true;
  }

  /** Judges an attempt. Returns a ticket for {@link #repeats} and {@link #result}. */
  public Object settle(
      Object ticket,
      long start,
      MethodHandles.Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown) {
    return PASS;
  }

  /** Whether the body must run again. */
  public boolean repeats(Object ticket) {
    return false;
  }

  /** Returns or throws what the caller gets. */
  public @Nullable Object result(
      Object ticket, @Nullable Object returned, @Nullable Throwable thrown) throws Throwable {
    if (thrown != null) {
      throw thrown;
    }
    return returned;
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
      @Nullable Object token,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown)
      throws Throwable {
    return result(PASS, returned, thrown);
  }
}
