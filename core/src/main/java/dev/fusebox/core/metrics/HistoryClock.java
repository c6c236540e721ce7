package dev.fusebox.core.metrics;

import dev.fusebox.control.History;

/**
 * Numbers the steps of history by the wall clock, so that a fleet's steps line up, while measuring
 * them by the monotonic clock, so that setting the time disturbs nothing.
 */
public final class HistoryClock {
  static final int STEPS_A_SECOND = History.SECOND_MILLIS / History.FINE_MILLIS;
  private static final long NANOS_A_MILLI = 1_000_000;
  private static final long SUSPENDED_MILLIS = 5_000;

  private final long startNanos;
  private volatile long startMillis = System.currentTimeMillis();
  private volatile long step;
  private boolean endsSecond;

  public HistoryClock(long now) {
    startNanos = now;
    step = startMillis / History.FINE_MILLIS - 1;
  }

  /** Ends a step, unless it is too early for one. Called by one thread, about every 100 ms. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only one thread writes.
  public boolean advance(long now) {
    long behind = System.currentTimeMillis() - millis(now);
    if (behind > SUSPENDED_MILLIS) {
      // The monotonic clock stands still while a laptop sleeps.
      startMillis += behind;
    }
    long ended = millis(now) / History.FINE_MILLIS - 1;
    if (ended < step) {
      return false;
    }
    // A tick that is a little late still ends the next step, so that jitter leaves no gaps.
    long second = second();
    step = ended > step + 2 ? ended : step + 1;
    endsSecond = second() != second;
    return true;
  }

  private long millis(long now) {
    return startMillis + (now - startNanos) / NANOS_A_MILLI;
  }

  /** The last step that ended, in tenths of a second since the epoch. */
  long step() {
    return step;
  }

  /** The last second that ended, since the epoch. */
  long second() {
    return (step + 1) / STEPS_A_SECOND - 1;
  }

  /** Whether the last step ended a second too. */
  public boolean endsSecond() {
    return endsSecond;
  }

  /** The seconds since the given one began, or since the start if that is later; at least 1. */
  double secondsSince(long second, long now) {
    long from = Math.max(second * History.SECOND_MILLIS, startMillis);
    return Math.max(1, (millis(now) - from) / (double) History.SECOND_MILLIS);
  }
}
