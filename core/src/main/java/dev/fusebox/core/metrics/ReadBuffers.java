package dev.fusebox.core.metrics;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Latency;
import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * The arrays and HdrHistograms that one thread reuses while it reads many meters, so that a read
 * leaves little garbage in the application's heap.
 */
public final class ReadBuffers {
  /** HdrHistogram keeps the mask of its unit in an int. */
  private static final long MAX_UNIT_NANOS = 1L << 30;

  final long[] totals = new long[CountIndex.COUNT];
  final long[] page = new long[Counts.PAGE_SIZE];
  final SparseCounts first = new SparseCounts();
  final SparseCounts second = new SparseCounts();
  private final Map<Long, Histogram> histogramsByUnit = new HashMap<>();
  private byte[] encoding = {};

  /**
   * The usual percentiles. HdrHistogram finds each by scanning up from zero, so the histogram's
   * unit is the width of the lowest bucket in use: that skips the empty range and loses nothing.
   */
  Latency summarize(SparseCounts counts) {
    return counts.hasLatencies()
        ? Latency.of(toHistogram(counts, Math.min(MAX_UNIT_NANOS, counts.narrowestBucketNanos())))
        : Latency.NONE;
  }

  /** The latencies with a unit of one nanosecond, so that any two can be added without loss. */
  EncodedHistogram encode(SparseCounts counts) {
    if (!counts.hasLatencies()) {
      return EncodedHistogram.EMPTY;
    }
    Histogram histogram = toHistogram(counts, 1);
    if (encoding.length < histogram.getNeededByteBufferCapacity()) {
      encoding = new byte[histogram.getNeededByteBufferCapacity()];
    }
    return EncodedHistogram.of(histogram, encoding);
  }

  private Histogram toHistogram(SparseCounts counts, long unitNanos) {
    long highest = 2 * Math.max(unitNanos, Long.highestOneBit(counts.maxNanos()));
    Histogram histogram = histogramsByUnit.get(unitNanos);
    if (histogram == null || histogram.getHighestTrackableValue() < highest) {
      histogram = new Histogram(unitNanos, highest, EncodedHistogram.SIGNIFICANT_DIGITS);
      histogramsByUnit.put(unitNanos, histogram);
    }
    histogram.reset();
    counts.recordInto(histogram);
    return histogram;
  }
}
