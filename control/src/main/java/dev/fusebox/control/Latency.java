package dev.fusebox.control;

import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Percentiles in milliseconds. With a count of 0 they are null: no data, rather than zero. */
public record Latency(
    long count,
    @Nullable Double p50,
    @Nullable Double p90,
    @Nullable Double p99,
    @Nullable Double max) {
  public static final Latency NONE = new Latency(0, null, null, null, null);

  /** From a histogram of nanoseconds. */
  public static Latency of(Histogram nanos) {
    return nanos.getTotalCount() == 0
        ? NONE
        : new Latency(
            nanos.getTotalCount(),
            nanos.getValueAtPercentile(50) / 1e6,
            nanos.getValueAtPercentile(90) / 1e6,
            nanos.getValueAtPercentile(99) / 1e6,
            nanos.getMaxValue() / 1e6);
  }
}
