package dev.fusebox.agent.metrics;

import dev.fusebox.control.Distribution;
import dev.fusebox.control.Outcome;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts one target's calls, exactly. Recording takes no lock and, once its page exists, allocates
 * nothing.
 *
 * <p>A call costs one atomic increment: an outcome that has a latency is counted only in its own
 * histogram, which is summed on reading.
 */
@SuppressWarnings("EnumOrdinal") // Outcomes.of takes counts by ordinal.
public final class Meter {
  private static final int OK = 0;
  private static final int FAILED = 1;
  private static final int TIMED_OUT = 2;
  private static final int IGNORED = 3;
  private static final int CANCELLED = 4;
  private static final int FALLBACK = 5;

  /** The figure that is the sum of each histogram. */
  static final int[] FIGURES = {
    Outcome.OK.ordinal(),
    Outcome.FAILED.ordinal(),
    Outcome.TIMED_OUT.ordinal(),
    Outcome.IGNORED.ordinal(),
    Outcome.CANCELLED.ordinal(),
    Figure.FALLBACKS
  };

  /** The histograms before this one hold calls. */
  static final int CALL_HISTOGRAMS = FALLBACK;

  private final Counts ok = new Counts();
  final Counts[] histograms = {
    ok, new Counts(), new Counts(), new Counts(), new Counts(), new Counts()
  };
  final Counts counters = new Counts();
  private final AtomicLong mostSent = new AtomicLong();

  /** Counts a call that was not refused. A time that is out of range is clamped. */
  public void record(Outcome outcome, long nanos) {
    if (outcome == Outcome.OK) {
      ok.record(nanos);
    } else if (outcome.isRefusal()) {
      refused(outcome);
    } else {
      histograms[histogramOf(outcome)].record(nanos);
    }
  }

  /** Where {@link #record} counts a success, for a caller that wants no step in between. */
  public Counts successes() {
    return ok;
  }

  private static int histogramOf(Outcome outcome) {
    if (outcome == Outcome.FAILED) {
      return FAILED;
    }
    if (outcome == Outcome.TIMED_OUT) {
      return TIMED_OUT;
    }
    return outcome == Outcome.IGNORED ? IGNORED : CANCELLED;
  }

  /** Counts a call that a guard refused. */
  public void refused(Outcome outcome) {
    counters.increment(outcome.ordinal());
  }

  /** Counts an answer from a fallback, or from a stale value. */
  public void fallback(long nanos, boolean stale) {
    histograms[FALLBACK].record(nanos);
    if (stale) {
      counters.increment(Figure.STALE);
    }
  }

  /** Counts an attempt after a call's first. */
  public void retry() {
    counters.increment(Figure.RETRIES);
  }

  /** Counts an attempt that a fault hit. */
  public void injected() {
    counters.increment(Figure.INJECTED);
  }

  /**
   * Counts an attempt that never reached the body or the wire. Call it before the {@link #record}
   * or {@link #retry} that follows the attempt, so that the count of those sent is never too high.
   */
  public void unsent() {
    counters.increment(Figure.UNSENT);
  }

  /** Counts a call that a guard in observe-only mode would have refused or timed out. */
  public void wouldRefuse(Outcome outcome) {
    if (outcome != Outcome.OK) {
      counters.increment(Figure.WOULD_REFUSE);
    }
  }

  /** Whether anything has been counted. */
  public boolean isUsed() {
    for (Counts histogram : histograms) {
      if (histogram.usedPages() != 0) {
        return true;
      }
    }
    return counters.usedPages() != 0;
  }

  /** Every {@link Figure}. */
  long[] totals() {
    long[] totals = new long[Figure.COUNT];
    for (int i = 0; i < histograms.length; i++) {
      totals[FIGURES[i]] = histograms[i].sum();
    }
    complete(totals);
    return totals;
  }

  /** Fills in the other figures, given the sums of the histograms and zeros. */
  void complete(long[] totals) {
    counters.addTo(totals, 0);
    long attempts = totals[Figure.RETRIES];
    for (int i = 0; i < CALL_HISTOGRAMS; i++) {
      attempts += totals[FIGURES[i]];
    }
    totals[Figure.ATTEMPTS] = attempts;
    // An unsent attempt is subtracted before it is added, which must not make a total fall.
    long sent = attempts - totals[Figure.UNSENT];
    long most = mostSent.get();
    while (sent > most && !mostSent.compareAndSet(most, sent)) {
      most = mostSent.get();
    }
    totals[Figure.SENT] = Math.max(sent, most);
  }

  /** A bit for each page in which a call was recorded. */
  long callPages() {
    long pages = 0;
    for (int i = 0; i < CALL_HISTOGRAMS; i++) {
      pages |= histograms[i].usedPages();
    }
    return pages;
  }

  /** Reads one page of the latencies of all calls. */
  void readCalls(long[] page, int number) {
    read(page, number, OK, CALL_HISTOGRAMS);
  }

  private void read(long[] page, int number, int from, int to) {
    Arrays.fill(page, 0);
    for (int i = from; i < to; i++) {
      histograms[i].addTo(page, number);
    }
  }

  /** The latencies of calls that succeeded. */
  public Distribution okLatencies() {
    return distribution(OK, OK + 1);
  }

  /** The latencies of the other calls that were not refused. */
  public Distribution failedLatencies() {
    return distribution(FAILED, CALL_HISTOGRAMS);
  }

  /** The times that fallbacks took. */
  public Distribution fallbackLatencies() {
    return distribution(FALLBACK, FALLBACK + 1);
  }

  private Distribution distribution(int from, int to) {
    long used = 0;
    for (int i = from; i < to; i++) {
      used |= histograms[i].usedPages();
    }
    if (used == 0) {
      return Distribution.EMPTY;
    }
    Distribution.Builder builder = Distribution.builder();
    long[] page = new long[Counts.PAGE_SIZE];
    for (; used != 0; used &= used - 1) {
      int number = Long.numberOfTrailingZeros(used);
      read(page, number, from, to);
      for (int i = 0; i < page.length; i++) {
        builder.add(Buckets.highestNanos(number * Counts.PAGE_SIZE + i), page[i]);
      }
    }
    return builder.build();
  }
}
