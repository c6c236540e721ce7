package dev.fusebox.core.metrics;

/**
 * Keeps a meter's totals up to date cheaply, by summing only the pages that {@link Counts} marks as
 * touched. A call that is recorded just as the marks are cleared may leave no mark, so every page
 * that was marked during a second is summed once more when that second ends.
 */
final class RunningTotals {
  private final Meter meter;
  private final long[][] pageSums = new long[Meter.HISTOGRAMS][];
  private final long[] sums = new long[Meter.HISTOGRAMS];
  private final long[] marked = new long[Meter.HISTOGRAMS];
  private boolean countersMarked;
  private long callPages;

  RunningTotals(Meter meter) {
    this.meter = meter;
  }

  /** Fills in {@code totals} and returns true, unless nothing can have changed. */
  boolean read(long[] totals, boolean endsSecond) {
    boolean countersTouched = meter.counters.takeTouched() != 0;
    boolean changed = countersTouched || (endsSecond && countersMarked);
    countersMarked = countersTouched || (countersMarked && !endsSecond);
    callPages = 0;
    for (int i = 0; i < sums.length; i++) {
      long touched = meter.histograms[i].takeTouched();
      long pages = endsSecond ? touched | marked[i] : touched;
      marked[i] = endsSecond ? touched : touched | marked[i];
      if (pages != 0) {
        sum(i, pages);
        callPages |= i < Meter.CALL_HISTOGRAMS ? pages : 0;
        changed = true;
      }
    }
    if (changed) {
      meter.totals(sums, totals);
    }
    return changed;
  }

  private void sum(int histogram, long pages) {
    if (pageSums[histogram] == null) {
      pageSums[histogram] = new long[Buckets.PAGES];
    }
    for (; pages != 0; pages &= pages - 1) {
      int number = Long.numberOfTrailingZeros(pages);
      long sum = meter.histograms[histogram].sum(number);
      sums[histogram] += sum - pageSums[histogram][number];
      pageSums[histogram][number] = sum;
    }
  }

  /** A bit for each page that recorded a call in the second that the last read ended. */
  long callPages() {
    return callPages;
  }
}
