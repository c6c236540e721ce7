package dev.fusebox.core.bridge;

import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * The token that a woven method gets when a call starts, and uses to report how the call ended. It
 * refers to the guards that admitted the call, so they hear of its end even if the settings have
 * changed or the agent has been detached meanwhile.
 */
public class Ticket {
  /** The ticket of a call that the agent leaves alone. */
  public static final Ticket UNGUARDED = new Ticket(false);

  /** Whether the woven method must leave out its body. */
  public final boolean skips;

  protected Ticket(boolean skips) {
    this.skips = skips;
  }

  /**
   * Ends a call whose body returned normally. Returns false if the woven method must call {@link
   * #settle} instead.
   */
  @OutOfLine
  public final boolean exit(long start) {
    return !skips && returned(start);
  }

  /**
   * Judges an attempt, and returns or throws what the caller gets. If it returns a ticket instead,
   * the body must run again, under that one.
   */
  @OutOfLine
  public final @Nullable Object settle(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown)
      throws Throwable {
    return answer(start, caller, self, args, returned, thrown);
  }

  /** Does the work of {@link #exit}, for a body that has run. */
  protected boolean returned(long start) {
    return true;
  }

  /** Does the work of {@link #settle}. */
  protected @Nullable Object answer(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown)
      throws Throwable {
    if (thrown != null) {
      throw thrown;
    }
    return returned;
  }
}
