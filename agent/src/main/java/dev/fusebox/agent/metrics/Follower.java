package dev.fusebox.agent.metrics;

import java.util.Arrays;

/**
 * Keeps a meter's totals up to date by summing only the pages that were touched. An increment can
 * race with the taking of its page's mark, so each second's end sums the marked pages once more.
 */
final class Follower {
  private final Meter meter;
  private final long[][] pageSums = new long[Meter.FIGURES.length][];
  private final long[] sums = new long[Meter.FIGURES.length];
  private final long[] marked = new long[Meter.FIGURES.length];
  private boolean countersMarked;
  private long callPages;

  Follower(Meter meter) {
    this.meter = meter;
  }

  /** Reads every {@link Figure} into {@code totals}, unless nothing can have changed. */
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
      Arrays.fill(totals, 0);
      for (int i = 0; i < sums.length; i++) {
        totals[Meter.FIGURES[i]] = sums[i];
      }
      meter.complete(totals);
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

  /** After a read that ended a second: a bit for each page that took a call in that second. */
  long callPages() {
    return callPages;
  }
}
