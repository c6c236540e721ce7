package dev.fusebox.core.metrics;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.Outcome;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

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

  /** For each histogram, the {@link CountIndex} of the total that its sum gives. */
  private static final int[] TOTAL_INDEX = {
    Outcome.OK.ordinal(),
    Outcome.FAILED.ordinal(),
    Outcome.TIMED_OUT.ordinal(),
    Outcome.IGNORED.ordinal(),
    Outcome.CANCELLED.ordinal(),
    CountIndex.FALLBACKS
  };

  static final int HISTOGRAMS = TOTAL_INDEX.length;

  /** How many of the histograms hold calls. The last one holds fallbacks. */
  static final int CALL_HISTOGRAMS = FALLBACK;

  private final Counts ok = new Counts();
  final Counts[] histograms = {
    ok, new Counts(), new Counts(), new Counts(), new Counts(), new Counts()
  };
  final Counts counters = new Counts();
  private final AtomicLong mostSent = new AtomicLong();
  private final @Nullable Meter whole;

  public Meter() {
    this(null);
  }

  /** A meter for a part of the calls, which counts each of them in the whole too. */
  public Meter(@Nullable Meter whole) {
    this.whole = whole;
  }

  /** Counts a call that was not refused. A time that is out of range is clamped. */
  public void record(Outcome outcome, long nanos) {
    if (outcome == Outcome.OK) {
      ok.record(nanos);
    } else if (outcome.isRefusal()) {
      counters.increment(outcome.ordinal());
    } else {
      histograms[histogramOf(outcome)].record(nanos);
    }
    if (whole != null) {
      whole.record(outcome, nanos);
    }
  }

  /**
   * Where {@link #record} counts a success, for a caller that records into it directly. The whole
   * of which this meter is a part does not hear of that.
   */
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

  /** Counts a call that was refused, or whose time is not known. It is in no histogram. */
  public void untimed(Outcome outcome) {
    count(outcome.ordinal());
  }

  /** Counts an answer from a fallback, or from a stale value. */
  public void fallback(long nanos, boolean stale) {
    histograms[FALLBACK].record(nanos);
    if (stale) {
      counters.increment(CountIndex.STALE);
    }
    if (whole != null) {
      whole.fallback(nanos, stale);
    }
  }

  /** Counts an attempt after a call's first. */
  public void retry() {
    count(CountIndex.RETRIES);
  }

  /** As {@link #retry}, for an attempt that will be counted as a call of its own. */
  public void retryAsCall() {
    count(CountIndex.RETRY_CALLS);
  }

  /** Counts an attempt that a fault hit. */
  public void injected() {
    count(CountIndex.INJECTED);
  }

  /**
   * Counts an attempt that never reached the body or the wire. Call it before the {@link #record}
   * or {@link #retry} that follows the attempt, so that the count of those sent is never too high.
   */
  public void unsent() {
    count(CountIndex.UNSENT);
  }

  /** Counts a call that a guard in observe-only mode would have refused or timed out. */
  public void wouldRefuse(Outcome outcome) {
    if (outcome != Outcome.OK) {
      count(CountIndex.WOULD_REFUSE);
    }
  }

  private void count(int index) {
    counters.increment(index);
    if (whole != null) {
      whole.count(index);
    }
  }

  /** Whether anything has been counted. */
  public boolean isUsed() {
    return usedPages(OK, HISTOGRAMS) != 0 || counters.usedPages() != 0;
  }

  /** Every total, each at its {@link CountIndex}. */
  public long[] totals() {
    long[] sums = new long[HISTOGRAMS];
    Arrays.setAll(sums, i -> histograms[i].sum());
    return totals(sums, new long[CountIndex.COUNT]);
  }

  /** Works out every total from the sum of each histogram, into the array that it returns. */
  long[] totals(long[] sums, long[] totals) {
    Arrays.fill(totals, 0);
    counters.addTo(totals, 0);
    long attempts = totals[CountIndex.RETRIES];
    for (int i = 0; i < HISTOGRAMS; i++) {
      totals[TOTAL_INDEX[i]] += sums[i];
      attempts += i < CALL_HISTOGRAMS ? totals[TOTAL_INDEX[i]] : 0;
    }
    totals[CountIndex.RETRIES] += totals[CountIndex.RETRY_CALLS];
    totals[CountIndex.ATTEMPTS] = attempts;
    // An attempt is counted as unsent before it is counted at all, so the difference can dip for a
    // moment. The highest value so far is reported, because a total must never fall.
    long sent = attempts - totals[CountIndex.UNSENT];
    totals[CountIndex.SENT] = mostSent.accumulateAndGet(sent, Math::max);
    return totals;
  }

  /** Reads one page of the latencies of all calls. */
  void readCalls(long[] page, int number) {
    readPage(page, number, OK, CALL_HISTOGRAMS);
  }

  /** A bit for each page in which a call was recorded. */
  long callPages() {
    return usedPages(OK, CALL_HISTOGRAMS);
  }

  /** The latencies since the start, together with the given recent ones. */
  public Histograms latencies(String target, EncodedHistogram recent, ReadBuffers buffers) {
    return new Histograms(
        target,
        encode(OK, FAILED, buffers),
        encode(FAILED, CALL_HISTOGRAMS, buffers),
        encode(FALLBACK, HISTOGRAMS, buffers),
        recent);
  }

  /** The sum of the histograms from one index up to another, which is left out. */
  private EncodedHistogram encode(int from, int to, ReadBuffers buffers) {
    SparseCounts sum = buffers.first.clear();
    for (long pages = usedPages(from, to); pages != 0; pages &= pages - 1) {
      int number = Long.numberOfTrailingZeros(pages);
      readPage(buffers.page, number, from, to);
      sum.addPage(number, buffers.page);
    }
    return buffers.encode(sum);
  }

  private long usedPages(int from, int to) {
    long pages = 0;
    for (int i = from; i < to; i++) {
      pages |= histograms[i].usedPages();
    }
    return pages;
  }

  private void readPage(long[] page, int number, int from, int to) {
    Arrays.fill(page, 0);
    for (int i = from; i < to; i++) {
      histograms[i].addTo(page, number);
    }
  }
}
