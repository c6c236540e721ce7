package dev.fusebox.core.guard.adaptive;

/**
 * Notices within a few calls that latency has jumped, as when workers are lost. It is a CUSUM test:
 * it adds up how far each call is over what is allowed, and starts again when the sum falls to
 * zero. One call adds only so much, so that a lone slow one is no surge.
 */
final class LatencySurge {
  private static final double MAX_DEVIATIONS_A_CALL = 4;

  private final Samples run = new Samples();
  private double deviations;

  /**
   * Adds a call, and says whether latency has surged.
   *
   * @param limit a larger limit sees more calls, and so needs more evidence
   */
  boolean add(long nanos, double usualNanos, double allowedNanos, double spread, double limit) {
    double deviation = Math.max(1, usualNanos * Math.max(0.2, Math.sqrt(spread)));
    deviations += Math.min((nanos - allowedNanos) / deviation - 0.5, MAX_DEVIATIONS_A_CALL);
    run.add(nanos, 0);
    if (deviations <= 0) {
      clear();
    }
    // Latencies with a wide spread have a long tail, in which several slow calls mean little.
    return deviations > MAX_DEVIATIONS_A_CALL + 16 * spread + limit / 5
        && run.mean() > allowedNanos * 1.25;
  }

  /** The mean latency since the surge began. */
  double nanos() {
    return run.mean();
  }

  void clear() {
    run.clear();
    deviations = 0;
  }
}
