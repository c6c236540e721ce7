package dev.fusebox.core.metrics;

import java.util.Arrays;

/**
 * A copy of a meter's totals as they once were. Not thread-safe.
 *
 * <p>Most latency buckets hold a small count, so a page is only as wide as its highest one needs.
 * It has the lowest byte of each count, then the second byte of each, and so on.
 */
final class MeterSnapshot {
  private static final byte[] EMPTY_PAGE = {};

  final long[] totals = new long[CountIndex.COUNT];
  private final byte[][] pages = new byte[Buckets.PAGES][];

  MeterSnapshot() {
    Arrays.fill(pages, EMPTY_PAGE);
  }

  /** Adds to a list how much each bucket of a page has risen since this snapshot. */
  void addRise(SparseCounts into, int number, long[] page) {
    for (int i = 0; i < page.length; i++) {
      if (page[i] != 0) {
        into.add(CountIndex.latency(number, i), page[i] - count(number, i));
      }
    }
  }

  /** Adds a step of history, so that this becomes the snapshot at the end of that step. */
  void add(SparseCounts step) {
    for (int i = 0; i < step.size(); i++) {
      int key = step.key(i);
      if (key < CountIndex.COUNT) {
        totals[key] += step.count(i);
      } else if (key >= CountIndex.LATENCY) {
        int bucket = key - CountIndex.LATENCY;
        raise(bucket / Counts.PAGE_SIZE, bucket % Counts.PAGE_SIZE, step.count(i));
      }
    }
  }

  private long count(int number, int offset) {
    byte[] page = pages[number];
    long count = 0;
    for (int at = page.length - Counts.PAGE_SIZE + offset; at >= 0; at -= Counts.PAGE_SIZE) {
      count = (count << Byte.SIZE) | Byte.toUnsignedLong(page[at]);
    }
    return count;
  }

  private void raise(int number, int offset, long rise) {
    long count = count(number, offset) + rise;
    for (int at = offset; count != 0; at += Counts.PAGE_SIZE, count >>>= Byte.SIZE) {
      if (at >= pages[number].length) {
        pages[number] = Arrays.copyOf(pages[number], pages[number].length + Counts.PAGE_SIZE);
      }
      pages[number][at] = (byte) count;
    }
  }
}
