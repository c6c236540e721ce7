package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/**
 * A rate limiter at this moment.
 *
 * @param rate as in settings, such as {@code 100/s}
 * @param algorithm a name from {@code RateLimited.Algorithm}, such as {@code FIXED_WINDOW}
 * @param shared whether it is declared as one limit for all instances
 * @param per the name of its key, or null if it has none
 * @param keys the keys in its table
 * @param overflowed calls whose key did not fit in the table and shared a hashed bucket
 * @param warmUpPercent how much of its rate it admits now, if it has a warm-up and no keys
 */
public record LimiterStats(
    String rate,
    String algorithm,
    boolean shared,
    @Nullable String per,
    long keys,
    long overflowed,
    @Nullable Integer warmUpPercent) {
  /** A limiter that has no warm-up to show. */
  public LimiterStats(
      String rate,
      String algorithm,
      boolean shared,
      @Nullable String per,
      long keys,
      long overflowed) {
    this(rate, algorithm, shared, per, keys, overflowed, null);
  }
}
