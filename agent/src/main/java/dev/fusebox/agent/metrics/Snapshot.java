package dev.fusebox.agent.metrics;

/** A copy of a meter's totals as they once were. Not thread-safe. */
final class Snapshot {
  static final long[] EMPTY_PAGE = new long[Counts.PAGE_SIZE];

  final long[] figures = new long[Figure.COUNT];
  private final long[][] pages = new long[Buckets.PAGES][];

  /** One page of the latencies of all calls, to be read only. */
  long[] page(int number) {
    return pages[number] == null ? EMPTY_PAGE : pages[number];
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
          pages[number] = new long[Counts.PAGE_SIZE];
        }
        pages[number][bucket % Counts.PAGE_SIZE] += step.count(i);
      }
    }
  }
}
