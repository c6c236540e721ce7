package dev.fusebox.core.metrics;

/**
 * A copy of a meter's totals as they once were. It keeps only the low 32 bits of each latency
 * bucket, which are enough to work out the rise over a few seconds. Not thread-safe.
 */
final class MeterSnapshot {
  private static final int[] EMPTY_PAGE = new int[Counts.PAGE_SIZE];

  final long[] totals = new long[CountIndex.COUNT];
  private final int[][] pages = new int[Buckets.PAGES][];

  /** Adds to a list how much each bucket of a page has risen since this snapshot. */
  void addRise(SparseCounts into, int number, long[] page) {
    int[] earlier = pages[number] == null ? EMPTY_PAGE : pages[number];
    for (int i = 0; i < page.length; i++) {
      if ((int) page[i] != earlier[i]) {
        into.add(CountIndex.latency(number, i), Integer.toUnsignedLong((int) page[i] - earlier[i]));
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
        int number = bucket / Counts.PAGE_SIZE;
        if (pages[number] == null) {
          pages[number] = new int[Counts.PAGE_SIZE];
        }
        pages[number][bucket % Counts.PAGE_SIZE] += (int) step.count(i);
      }
    }
  }
}
