package dev.fusebox.agent.metrics;

/**
 * A copy of a meter's totals as they once were. Of a latency's count it keeps the low 32 bits,
 * which are enough to tell a few seconds' rise. Not thread-safe.
 */
final class Snapshot {
  private static final int[] EMPTY_PAGE = new int[Counts.PAGE_SIZE];

  final long[] figures = new long[Figure.COUNT];
  private final int[][] pages = new int[Buckets.PAGES][];

  /** Adds the rise since this copy in one page of the latencies of all calls. */
  void addRise(Pairs into, int number, long[] page) {
    int[] earlier = pages[number] == null ? EMPTY_PAGE : pages[number];
    for (int i = 0; i < page.length; i++) {
      if ((int) page[i] != earlier[i]) {
        into.add(Figure.latency(number, i), Integer.toUnsignedLong((int) page[i] - earlier[i]));
      }
    }
  }

  /** Moves the copy on by one step. */
  void add(Pairs step) {
    for (int i = 0; i < step.size(); i++) {
      int key = step.key(i);
      if (key < Figure.COUNT) {
        figures[key] += step.count(i);
      } else if (key >= Figure.LATENCY) {
        int bucket = key - Figure.LATENCY;
        int number = bucket / Counts.PAGE_SIZE;
        if (pages[number] == null) {
          pages[number] = new int[Counts.PAGE_SIZE];
        }
        pages[number][bucket % Counts.PAGE_SIZE] += (int) step.count(i);
      }
    }
  }
}
