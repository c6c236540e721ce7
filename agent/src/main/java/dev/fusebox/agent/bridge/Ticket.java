package dev.fusebox.agent.bridge;

import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * What a woven method keeps while its body runs, and ends its call with. The call therefore ends on
 * the guards on which it began, even if the agent has been detached meanwhile.
 */
public class Ticket {
  /** The ticket of a call that the agent leaves alone. */
  public static final Ticket UNGUARDED = new Ticket(false);

  /** The last bit of a call's start time, which {@link #enter} uses to say that it declines. */
  public static final long DECLINED = 1;

  /** Whether the woven method must leave out its body. */
  public boolean skips;

  protected Ticket(boolean skips) {
    this.skips = skips;
  }

  /** Starts a call under this ticket, if it can. Returns the time, and {@link #DECLINED} if not. */
  @OutOfLine
  public final long enter(@Nullable Object self) {
    return admit(self);
  }

  /** Ends a call that has not thrown. False if it needs {@link #settle} instead. */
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

  /** Does the work of {@link #enter}. */
  protected long admit(@Nullable Object self) {
    return 0;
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
