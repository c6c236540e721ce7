package dev.fusebox.core.guard.adaptive;

/**
 * What calls take when they do not queue, and how much that varies. The more it varies, the more
 * samples a decision needs, and the more queueing is tolerated, since callers could not notice it.
 *
 * <p>It follows latency down freely. It follows it up only a little, unless a probe or a lone call
 * shows that no queue is the cause: otherwise a slowly growing overload would become the norm.
 */
final class Baseline {
  /** Queueing for less than this is not worth a refusal, however fast calls are. */
  static final double NEGLIGIBLE_NANOS = 100_000;

  static final int MIN_SAMPLES = 8;
  static final int MAX_SAMPLES = 2_000;
  static final double MIN_TOLERANCE = 1.15;
  static final double MAX_TOLERANCE = 2;

  private final Samples known = new Samples();
  private final Samples pending = new Samples();

  /** The lowest mean since the last proof that nothing queued. */
  private double lowest = Double.MAX_VALUE;

  /** The spread within recent windows, which shows slow calls that are new to the baseline. */
  private double recentSpread;

  boolean isKnown() {
    return known.count() > 0;
  }

  double nanos() {
    return known.mean();
  }

  double turnover() {
    return known.turnover();
  }

  double spread() {
    return Math.max(known.spread(), recentSpread);
  }

  /** How many times the baseline calls may take under a heavy overload. */
  double tolerance() {
    double deviation = Math.sqrt(spread());
    return Math.min(MAX_TOLERANCE, MIN_TOLERANCE + Math.max(0, deviation - 0.25) / 2);
  }

  /** A ratio of two latencies beyond which they clearly differ. */
  double margin() {
    return tolerance() + 0.1;
  }

  /** The latency above which calls are clearly slower than the baseline. */
  double normalNanos() {
    return nanos() * margin() + NEGLIGIBLE_NANOS;
  }

  /** The samples whose mean has an error of under a quarter of the tolerated queueing. */
  double preciseCount() {
    double error = (tolerance() - 1) / 4.3;
    return Math.max(MIN_SAMPLES, Math.min(MAX_SAMPLES, spread() / (error * error)));
  }

  /** The relative standard error of the mean of some samples. */
  double error(Samples samples) {
    return Math.sqrt(spread() / samples.count());
  }

  void noteSpread(Samples window) {
    recentSpread += (window.spread() - recentSpread) / 8;
  }

  /** Learns from calls that did not queue. What was known keeps the weight of so many samples. */
  void learn(Samples unqueued, double keep) {
    known.blend(unqueued, keep);
    lowest = Double.MAX_VALUE;
    pending.clear();
  }

  /** Learns from calls at a time when nothing was refused, but which may have queued. */
  void drift(Samples window) {
    pending.blend(window, Double.MAX_VALUE);
    if (pending.count() < preciseCount()) {
      return;
    }
    double doubt = known.count() < preciseCount() ? 2 * error(known) : 0;
    lowest = Math.min(lowest, nanos() * (1 + doubt));
    boolean close = pending.mean() < lowest * (1 + (tolerance() - 1) * 2 / 3);
    if (close || pending.meanConcurrency() <= 1.5) {
      known.blend(pending, 3 * pending.count());
    }
    pending.clear();
  }
}
