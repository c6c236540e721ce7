package dev.fusebox.agent.metrics;

import dev.fusebox.control.Distribution;
import dev.fusebox.control.Latency;
import java.util.Arrays;

/**
 * A reusable list of keys, ascending, each with a positive count. The keys are {@link Figure}s and
 * then latency buckets.
 */
final class Pairs {
  /**
   * The ranks, in thousandths, at which {@link #addOutline} keeps a histogram exact. They crowd
   * around those that are charted, so that merged outlines give nearly the same percentiles.
   */
  private static final int[] OUTLINE = {
    100, 250, 400, 450, 500, 550, 600, 750, 850, 900, 950, 980, 990, 995, 999, 1000
  };

  private int[] keys = new int[32];
  private long[] counts = new long[32];
  private int size;
  private int firstBucket;
  private long latencies;

  Pairs clear() {
    size = 0;
    firstBucket = 0;
    latencies = 0;
    return this;
  }

  /** Adds a pair, unless its count is zero or less. */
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
    if (key < Figure.LATENCY) {
      firstBucket = size;
    } else {
      latencies += count;
    }
  }

  /** Adds the rise of each {@link Figure}. */
  void addRise(long[] earlier, long[] later) {
    for (int i = 0; i < later.length; i++) {
      add(i, later[i] - earlier[i]);
    }
  }

  /** Adds a page of latency buckets. */
  void addPage(int number, long[] page) {
    for (int i = 0; i < page.length; i++) {
      add(Figure.latency(number, i), page[i]);
    }
  }

  /** Adds another list, with each of its latencies moved up to the next of 16 chosen ranks. */
  void addOutline(Pairs exact) {
    for (int i = 0; i < exact.firstBucket; i++) {
      add(exact.keys[i], exact.counts[i]);
    }
    int next = exact.firstBucket;
    long passed = 0;
    for (int thousandths : OUTLINE) {
      long count = 0;
      long rank = exact.rank(thousandths);
      while (passed + count < rank) {
        count += exact.counts[next++];
      }
      if (count > 0) {
        add(exact.keys[next - 1], count);
        passed += count;
      }
    }
  }

  private long rank(int thousandths) {
    return (latencies * thousandths + 999) / 1000;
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
  long[] figures() {
    long[] figures = new long[Figure.LATENCY];
    for (int i = 0; i < firstBucket; i++) {
      figures[keys[i]] = counts[i];
    }
    return figures;
  }

  Latency latency() {
    if (latencies == 0) {
      return Latency.NONE;
    }
    return Latency.ofNanos(
        latencies, percentile(500), percentile(900), percentile(990), nanos(size - 1));
  }

  /** Searches from the top, where the percentiles of interest are. */
  private long percentile(int thousandths) {
    long above = latencies - rank(thousandths);
    int i = size - 1;
    while (above >= counts[i]) {
      above -= counts[i--];
    }
    return nanos(i);
  }

  Distribution distribution() {
    if (latencies == 0) {
      return Distribution.EMPTY;
    }
    Distribution.Builder builder = Distribution.builder();
    for (int i = firstBucket; i < size; i++) {
      builder.add(nanos(i), counts[i]);
    }
    return builder.build();
  }

  private long nanos(int i) {
    return Buckets.highestNanos(keys[i] - Figure.LATENCY);
  }
}
