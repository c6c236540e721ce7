package dev.fusebox.core.site;

import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.request.SampledCall;
import org.jspecify.annotations.Nullable;

/**
 * Whoever waits for one asynchronous call: a future's holder, or a subscriber. A subclass knows the
 * method's return type.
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

  /** Tells the call that nobody waits for it any more. */
  protected final void giveUp() {
    gaveUp = true;
    Runnable action = onGivingUp;
    if (action != null) {
      action.run();
    }
  }

  protected final boolean hasGivenUp() {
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
