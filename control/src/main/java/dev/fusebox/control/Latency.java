package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/** Percentiles in milliseconds. With a count of 0 they are null: no data, rather than zero. */
public record Latency(
    long count,
    @Nullable Double p50,
    @Nullable Double p90,
    @Nullable Double p99,
    @Nullable Double max) {
  public static final Latency NONE = new Latency(0, null, null, null, null);

  /** From percentiles in nanoseconds. */
  public static Latency ofNanos(long count, long p50, long p90, long p99, long max) {
    return count == 0 ? NONE : new Latency(count, p50 / 1e6, p90 / 1e6, p99 / 1e6, max / 1e6);
  }
}
