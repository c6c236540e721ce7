package dev.fusebox.core.guard.adaptive;

/**
 * Learns the first baseline. The first calls to end are the fastest of those that began, so their
 * latency rises for a while even with no queue. Windows therefore grow until two of them agree, or
 * until even the fastest call is slow, which only a queue explains.
 */
final class WarmUp {
  private static final double MARGIN = 1.25;

  /** What a window has shown. */
  enum Finding {
    UNSURE,
    STEADY,
    QUEUEING
  }

  private int slowInARow;
  private boolean queueing;
  private double seen;
  private double firstNanos;
  private double lastNanos;
  private double lastConcurrency;

  /** The samples that the next window needs. */
  double needed() {
    return Math.max(Baseline.MIN_SAMPLES, seen);
  }

  /** Adds a call, and says whether so many in a row were slow that the window should end now. */
  boolean isQueueing(long nanos, int concurrency, Baseline baseline) {
    boolean slow = seen > 0 && nanos > 1.5 * Math.max(firstNanos, baseline.normalNanos());
    slowInARow = slow ? slowInARow + 1 : 0;
    queueing =
        slowInARow >= Math.max(Baseline.MIN_SAMPLES, lastConcurrency)
            && concurrency > AdaptiveLimit.RESTING_LIMIT;
    return queueing;
  }

  Finding learn(Samples window, long windowNanos, Baseline baseline) {
    if (seen == 0) {
      firstNanos = window.mean();
    } else if (queueing || window.fastest() > firstNanos * MARGIN + Baseline.NEGLIGIBLE_NANOS) {
      return Finding.QUEUEING;
    }
    // By Little's law. More calls than this are running only if slow ones have yet to end.
    double explained = window.mean() * window.count() / (double) Math.max(1, windowNanos);
    boolean steady =
        window.count() > Baseline.MAX_SAMPLES
            || (window.count() >= 4 * Baseline.MIN_SAMPLES
                && window.mean() < lastNanos * MARGIN
                && window.meanConcurrency() < lastConcurrency * MARGIN
                && window.meanConcurrency() < 1.5 * (explained + 1));
    baseline.learn(window, steady ? window.count() : window.count() / 2);
    seen += window.count();
    lastNanos = window.mean();
    lastConcurrency = window.meanConcurrency();
    return steady ? Finding.STEADY : Finding.UNSURE;
  }
}
