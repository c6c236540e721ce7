package dev.fusebox.core.site;

import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.request.SampledCall;
import org.jspecify.annotations.Nullable;

/**
 * Whoever waits for one asynchronous call: a future's holder, a subscriber or a coroutine. A
 * subclass knows the method's return type.
 */
public abstract class Caller {
  /** It is set before the call begins, on the caller's thread. */
  CallerContext context = CallerContext.NONE;

  /** The sampled call that returned the publisher to which this caller subscribes, if any. */
  @Nullable SampledCall sampled;

  /** Whether a failure has come in on a thread that may be in the middle of someone else's work. */
  volatile boolean failedElsewhere;

  private volatile boolean gaveUp;
  private volatile @Nullable Runnable onGivingUp;

  /** Hears of the work that a body, or a fallback, has set going. */
  public interface Listener {
    /** The work can be judged. If it is over too, {@link #ended} comes first. */
    void result(@Nullable Object value, @Nullable Throwable failure);

    /** The work is over, which for a stream is after its result. This may come more than once. */
    default void ended() {}

    /** Whether the work has a deadline, at which it will be cancelled though its caller stays. */
    default boolean isTimed() {
      return false;
    }

    /**
     * Runs a start of the work that may go on long after its result, and so must not hold up the
     * call. It is outside the body's time limit.
     */
    default void startLast(Runnable start) {
      start.run();
    }

    /** The work is over, with this result. */
    default void finished(@Nullable Object value, @Nullable Throwable failure) {
      ended();
      result(value, failure);
    }
  }

  /** Follows what a body or a fallback returned, and returns the way to cancel it. */
  protected abstract Runnable follow(@Nullable Object returned, Listener listener);

  /** False where cancelling only completes a future, and the work may run on. */
  protected abstract boolean cancellingStopsWork();

  /** Ends the call, with a listener's result or with one of the guards' own. */
  protected abstract void answer(@Nullable Object value, @Nullable Throwable failure);

  /** The failure that guards judge and the caller gets, without what a future wraps it in. */
  protected Throwable unwrap(Throwable failure) {
    return Causes.peel(failure);
  }

  /** Whether this thread is no place for a fallback. */
  protected boolean isAway() {
    return failedElsewhere;
  }

  /** Runs a step that may enter the application's code. A thread of the agent calls this. */
  protected void resume(Runnable step) {
    step.run();
  }

  /** Says how to end the wait that is beginning, should the caller give up. */
  protected void whileWaiting(Runnable endWait) {
    whenGivenUp(endWait);
  }

  /** Tells the call that nobody waits for it any more. */
  protected final void giveUp() {
    gaveUp = true;
    Runnable action = onGivingUp;
    if (action != null) {
      action.run();
    }
  }

  protected boolean hasGivenUp() {
    return gaveUp;
  }

  /** Says what giving up must do from now on, and does it if the caller already has. */
  final void whenGivenUp(Runnable action) {
    onGivingUp = action;
    if (gaveUp) {
      action.run();
    }
  }
}
