package dev.fusebox.core.guard.retry;

import java.util.random.RandomGenerator;

/** The pause before a retry. */
public final class Backoff {
  private Backoff() {}

  /**
   * The first pause, doubled for each earlier retry, moved by up to a quarter either way, and then
   * held to the longest.
   *
   * @param retry 1 for the pause before the second attempt
   */
  public static long nanos(long firstNanos, long maxNanos, int retry, RandomGenerator random) {
    if (firstNanos <= 0) {
      return 0;
    }
    int doublings = Math.max(0, retry - 1);
    // Two spare bits leave room for the sign and the jitter.
    if (doublings > Long.numberOfLeadingZeros(firstNanos) - 2) {
      return maxNanos;
    }
    long pause = firstNanos << doublings;
    long quarter = pause / 4;
    return Math.min(maxNanos, pause + random.nextLong(-quarter, quarter + 1));
  }
}
