package dev.fusebox.core.guard.breaker;

import dev.fusebox.core.guard.window.RecentCount;

/**
 * A time-based sliding window: the outcomes of a breaker's calls in the last N seconds. Old calls
 * expire in slices of a 50th of that time.
 */
final class TimeWindow extends Window {
  private static final int SLICES = 50;

  private final RecentCount calls;
  private final RecentCount failed;
  private final RecentCount slow;

  /** Whether only the number of calls, or the leaving of old ones, keeps the breaker closed. */
  private volatile boolean alarmed;

  TimeWindow(BreakerSettings settings, long now) {
    long sliceNanos = settings.windowNanos() / SLICES;
    calls = new RecentCount(sliceNanos, SLICES, now);
    failed = new RecentCount(sliceNanos, SLICES, now);
    slow = new RecentCount(sliceNanos, SLICES, now);
  }

  @Override
  boolean addSuccess(long now) {
    return calls.add(now) || alarmed;
  }

  @Override
  long addBad(boolean hasFailed, boolean wasSlow, long now) {
    calls.add(now);
    if (hasFailed) {
      failed.add(now);
    }
    if (wasSlow) {
      slow.add(now);
    }
    return now;
  }

  @Override
  void markFailed(long then, long now) {
    failed.addEarlier(then, now);
  }

  @Override
  WindowCounts tally(BreakerSettings settings, long now) {
    // Raised first: a racing success is then either in the sum, or sees the flag and is judged.
    alarmed = true;
    long all = calls.sum(SLICES, now);
    WindowCounts tally =
        new WindowCounts(
            all, Math.min(all, failed.sum(SLICES, now)), Math.min(all, slow.sum(SLICES, now)));
    alarmed = tally.alarming(settings);
    return tally;
  }
}
