package dev.fusebox.core.guard.adaptive;

/**
 * The calls since the limit was last judged. After a large change it takes none until the calls
 * that were admitted under the old limit have gone, since their latency says nothing of the new.
 */
final class Window {
  /** The share of refusals also counts so many calls from before this window. */
  private static final double REMEMBERED_CALLS = 24;

  final Samples samples = new Samples();

  private long firstAt;
  private int refusals;
  private double earlierCalls;
  private double earlierRefusals;
  private int earlierPeak;
  private long changedAt;
  private double settleNanos;

  /** Whether a call that ends now, after so long, belongs to this window. */
  boolean accepts(long nanos, long now) {
    if (settleNanos == 0) {
      return true;
    }
    if (now - changedAt < nanos) {
      // Leaving out just the stragglers would leave only the fast calls, so begin again.
      samples.clear();
      refusals = 0;
      return false;
    }
    return now - changedAt >= settleNanos;
  }

  void add(long nanos, int concurrency, long now) {
    if (samples.count() == 0) {
      firstAt = now;
    }
    samples.add(nanos, concurrency);
  }

  void addRefusal(long now) {
    if (accepts(0, now)) {
      refusals++;
    }
  }

  long nanos(long now) {
    return now - firstAt;
  }

  boolean hasRefusals() {
    return refusals > 0;
  }

  double refusedShare() {
    return (earlierRefusals + refusals) / Math.max(1, earlierCalls + refusals + samples.count());
  }

  /** A concurrency that this window's calls have met, and not only those that are still running. */
  int provenConcurrency() {
    return Math.min(earlierPeak, samples.peakConcurrency());
  }

  /** Begins the next window, after a time for a change to settle, which may be zero. */
  void next(double settle, long now) {
    double calls = earlierCalls + refusals + samples.count();
    double weight = Math.min(1, REMEMBERED_CALLS / Math.max(1, calls));
    earlierRefusals = (earlierRefusals + refusals) * weight;
    earlierCalls = calls * weight;
    earlierPeak = samples.peakConcurrency();
    samples.clear();
    refusals = 0;
    changedAt = now;
    settleNanos = settle;
  }

  void forgetRefusals() {
    earlierRefusals = 0;
  }
}
