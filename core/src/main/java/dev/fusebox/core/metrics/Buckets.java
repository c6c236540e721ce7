package dev.fusebox.core.metrics;

/**
 * HdrHistogram's buckets for nanoseconds at two significant digits: 128 to each power of two, which
 * is one page of {@link Counts}.
 */
final class Buckets {
  /** About 19 hours. Longer calls are recorded as this. */
  static final long MAX_NANOS = (1L << 46) - 1;

  static final int PAGES = (index(MAX_NANOS) >>> Counts.PAGE_BITS) + 1;

  private static final long EXACT_MASK = 2 * Counts.PAGE_SIZE - 1;

  private Buckets() {}

  /** The bucket of a duration, which is clamped to the range. */
  static int index(long nanos) {
    if ((nanos & ~MAX_NANOS) != 0) {
      nanos = nanos < 0 ? 0 : MAX_NANOS;
    }
    int shift = Long.SIZE - 1 - Counts.PAGE_BITS - Long.numberOfLeadingZeros(nanos | EXACT_MASK);
    return (shift << Counts.PAGE_BITS) + (int) (nanos >>> shift);
  }

  /** The longest duration that falls in a bucket. */
  static long highestNanos(int index) {
    int shift = shift(index);
    return ((index - ((long) shift << Counts.PAGE_BITS) + 1) << shift) - 1;
  }

  /** How many different durations fall in a bucket. */
  static long widthNanos(int index) {
    return 1L << shift(index);
  }

  private static int shift(int index) {
    return Math.max(0, (index >>> Counts.PAGE_BITS) - 1);
  }
}
