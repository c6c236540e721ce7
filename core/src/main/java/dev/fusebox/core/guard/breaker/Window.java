package dev.fusebox.core.guard.breaker;

/**
 * The recent calls of a closed breaker. A success that cannot open the breaker takes no lock;
 * everything else is done holding the window's monitor.
 */
abstract class Window {
  /** Counts a prompt success, and says whether the window must now be judged. */
  abstract boolean addSuccess(long now);

  /** Counts a call that failed, was slow, or both, and returns its place in the window. */
  abstract long addBad(boolean failed, boolean slow, long now);

  /** Marks a call as failed after all, if it is still in the window. */
  abstract void markFailed(long place, long now);

  /** What the window holds. It also notes which successes need judging under these settings. */
  abstract WindowCounts tally(BreakerSettings settings, long now);

  static Window of(BreakerSettings settings, long now) {
    return settings.windowNanos() == 0 ? new CountWindow(settings) : new TimeWindow(settings, now);
  }
}
