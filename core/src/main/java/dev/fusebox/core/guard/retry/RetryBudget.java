package dev.fusebox.core.guard.retry;

import dev.fusebox.core.guard.window.RecentCount;
import dev.fusebox.core.kind.GuardState;

/**
 * Keeps retries to a share of the last second's calls, so that retrying cannot multiply the load on
 * a dependency that is already failing. Ten retries a second are always allowed.
 *
 * <p>The memory is short on purpose: credit saved up while all was well would be spent in the first
 * moments of an outage, when it does most harm.
 */
public final class RetryBudget implements GuardState {
  private static final int FLOOR = 10;
  private static final int SLICES = 10;
  private static final long SLICE_NANOS = 100_000_000;

  private volatile RecentCount calls;
  private RecentCount retries;
  private int percent;

  public RetryBudget(int percent, long now) {
    this.percent = checked(percent);
    this.calls = new RecentCount(SLICE_NANOS, SLICES, now);
    this.retries = new RecentCount(SLICE_NANOS, SLICES + 1, now);
  }

  /** Returns a budget that makes sense, and refuses any other. */
  public static int checked(int percent) {
    if (percent < 0) {
      throw new IllegalArgumentException(
          "budget is " + percent + "; give a per cent of recent calls, such as 20");
    }
    return percent;
  }

  /** Counts a call, but not its retries. */
  public void called(long now) {
    calls.add(now);
  }

  /** Spends one retry, if there is one to spend. */
  public synchronized boolean tryRetry(long now) {
    // Retries are remembered for at least a second, and calls for at most one.
    long spent = retries.sum(SLICES + 1, now);
    if (retries.sum(SLICES, now) >= FLOOR && (spent + 1) * 100 > calls.sum(SLICES, now) * percent) {
      return false;
    }
    retries.add(now);
    return true;
  }

  /** Changes the share, and keeps the counts. */
  public synchronized void update(int percent) {
    this.percent = checked(percent);
  }

  /** Forgets all calls and retries. */
  @Override
  public synchronized void reset(long now) {
    calls = new RecentCount(SLICE_NANOS, SLICES, now);
    retries = new RecentCount(SLICE_NANOS, SLICES + 1, now);
  }
}
