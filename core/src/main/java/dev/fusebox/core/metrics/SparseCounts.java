package dev.fusebox.core.metrics;

import java.util.Arrays;
import org.HdrHistogram.Histogram;

/**
 * A reusable list of positive counts, in ascending order of their {@link CountIndex}: first a
 * meter's totals, then its latency buckets.
 */
final class SparseCounts {
  /**
   * The percentiles, in thousandths, that {@link #addCoarsened} keeps exact. They crowd around
   * those that the page charts, so that a fleet's merged steps give nearly the true values.
   */
  private static final int[] KEPT_PERCENTILES = {
    100, 250, 400, 450, 500, 550, 600, 750, 850, 900, 950, 980, 990, 995, 999, 1000
  };

  private int[] keys = new int[32];
  private long[] counts = new long[32];
  private int size;
  private int firstBucket;
  private long latencies;

  SparseCounts clear() {
    size = 0;
    firstBucket = 0;
    latencies = 0;
    return this;
  }

  /** Adds a count under a key that is higher than any before, unless it is zero or less. */
  void add(int key, long count) {
    if (count <= 0) {
      return;
    }
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
      counts = Arrays.copyOf(counts, 2 * size);
    }
    keys[size] = key;
    counts[size++] = count;
    if (key < CountIndex.LATENCY) {
      firstBucket = size;
    } else {
      latencies += count;
    }
  }

  /** Adds how much each total has risen between two readings. */
  void addRise(long[] earlier, long[] later) {
    for (int i = 0; i < later.length; i++) {
      add(i, later[i] - earlier[i]);
    }
  }

  /** Adds a page of latency buckets. */
  void addPage(int number, long[] page) {
    for (int i = 0; i < page.length; i++) {
      add(CountIndex.latency(number, i), page[i]);
    }
  }

  /** Adds another list, with each of its latencies rounded up to the next kept percentile. */
  void addCoarsened(SparseCounts exact) {
    for (int i = 0; i < exact.firstBucket; i++) {
      add(exact.keys[i], exact.counts[i]);
    }
    int next = exact.firstBucket;
    long passed = 0;
    for (int thousandths : KEPT_PERCENTILES) {
      long count = 0;
      long rank = (exact.latencies * thousandths + 999) / 1000;
      while (passed + count < rank) {
        count += exact.counts[next++];
      }
      if (count > 0) {
        add(exact.keys[next - 1], count);
        passed += count;
      }
    }
  }

  int size() {
    return size;
  }

  int key(int i) {
    return keys[i];
  }

  long count(int i) {
    return counts[i];
  }

  /** The counts under the keys that are not latency buckets, by key. */
  long[] totals() {
    long[] totals = new long[CountIndex.LATENCY];
    for (int i = 0; i < firstBucket; i++) {
      totals[keys[i]] = counts[i];
    }
    return totals;
  }

  boolean hasLatencies() {
    return latencies > 0;
  }

  long maxNanos() {
    return nanos(size - 1);
  }

  long narrowestBucketNanos() {
    return Buckets.widthNanos(keys[firstBucket] - CountIndex.LATENCY);
  }

  /** Adds the latencies, of which there must be some, to a histogram. */
  void recordInto(Histogram histogram) {
    // The highest goes first, since each new maximum costs the histogram an atomic write.
    histogram.recordValueWithCount(maxNanos(), counts[size - 1]);
    for (int i = firstBucket; i < size - 1; i++) {
      histogram.recordValueWithCount(nanos(i), counts[i]);
    }
  }

  private long nanos(int i) {
    return Buckets.highestNanos(keys[i] - CountIndex.LATENCY);
  }
}
