package dev.fusebox.core.guard.limiter;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;

/**
 * What a limiter allows.
 *
 * @param burst the permits that can be saved up; -1 stands for {@link #defaultBurst}
 * @param maxWaitNanos how long a caller may be told to wait; more than a year counts as a year
 * @param keyed whether each key has the rate to itself
 * @param maxKeys how many keys have a bucket of their own
 * @param warmUpNanos how long a cold limiter takes to reach its rate; 0 if it is never cold
 */
public record LimiterSettings(
    Rate rate,
    Algorithm algorithm,
    long burst,
    long maxWaitNanos,
    boolean keyed,
    int maxKeys,
    long warmUpNanos) {
  private static final long SECOND = 1_000_000_000L;
  private static final long YEAR = 365 * 86_400 * SECOND;

  public LimiterSettings {
    if (burst == -1) {
      burst = defaultBurst(rate, algorithm);
    }
    if (burst < 1) {
      throw new IllegalArgumentException("burst is " + burst + "; it must be at least 1");
    }
    if (algorithm != Algorithm.TOKEN_BUCKET && burst != defaultBurst(rate, algorithm)) {
      throw new IllegalArgumentException(
          "burst cannot be chosen for " + algorithm + "; leave it out, or use TOKEN_BUCKET");
    }
    if (refillNanos(rate, algorithm, burst) > 10 * YEAR) {
      throw new IllegalArgumentException(
          "burst " + burst + " at " + rate + " takes over 10 years to refill; raise the rate");
    }
    if (maxWaitNanos < 0) {
      throw new IllegalArgumentException("maxWait is negative; use 0 to refuse at once");
    }
    maxWaitNanos = Math.min(maxWaitNanos, YEAR);
    if (warmUpNanos > 0 && maxWaitNanos > 0 && windowed(algorithm)) {
      throw new IllegalArgumentException(
          "warmUp cannot go with maxWait on "
              + algorithm
              + ", since a call that waits could overfill the next window; leave one out, or use"
              + " TOKEN_BUCKET");
    }
    if (maxKeys < 1) {
      throw new IllegalArgumentException("maxKeys is " + maxKeys + "; it must be at least 1");
    }
  }

  /** The settings of a limiter with no warm-up. */
  public LimiterSettings(
      Rate rate, Algorithm algorithm, long burst, long maxWaitNanos, boolean keyed, int maxKeys) {
    this(rate, algorithm, burst, maxWaitNanos, keyed, maxKeys, 0);
  }

  /** One period's permits, or 1 for the leaky bucket. */
  public static long defaultBurst(Rate rate, Algorithm algorithm) {
    return algorithm == Algorithm.LEAKY_BUCKET ? 1 : rate.defaultBurst();
  }

  /** No wait, or for the leaky bucket one period, up to a second. */
  public static long defaultMaxWaitNanos(Rate rate, Algorithm algorithm) {
    return algorithm == Algorithm.LEAKY_BUCKET ? Math.min(rate.statedPeriodNanos(), SECOND) : 0;
  }

  /** Whether permits are counted in windows, and not refilled evenly. */
  public boolean windowed() {
    return windowed(algorithm);
  }

  /** About how long an empty bucket takes to fill. */
  public long refillNanos() {
    return refillNanos(rate, algorithm, burst);
  }

  private static long refillNanos(Rate rate, Algorithm algorithm, long burst) {
    long period = rate.periodNanos();
    return windowed(algorithm) ? period : (long) ((double) burst * period / rate.permits());
  }

  private static boolean windowed(Algorithm algorithm) {
    return algorithm == Algorithm.FIXED_WINDOW || algorithm == Algorithm.SLIDING_WINDOW;
  }
}
