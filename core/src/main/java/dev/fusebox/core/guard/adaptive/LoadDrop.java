package dev.fusebox.core.guard.adaptive;

/**
 * Notices within a few calls that they have begun to come at a third of their rate or less, as at
 * the end of an overload. It is a CUSUM test on the gaps between calls, admitted or refused. One
 * gap adds only so much, so that a pause between two batches is no drop.
 */
final class LoadDrop {
  private static final int LEARNING_CALLS = 32;
  private static final double MAX_EVIDENCE_A_CALL = 4;

  private long calls;
  private long lastAt;
  private double meanGap;
  private double meanArrivals;
  private double evidence;

  /**
   * Adds the calls that have arrived since the last time, and says whether the load has dropped.
   *
   * @param limit a larger limit sees more calls, and so needs more evidence
   */
  boolean add(int arrivals, long now, double limit) {
    double gap = (double) Math.max(1, now - lastAt);
    lastAt = now;
    if (++calls == 1) {
      return false;
    }
    if (calls > LEARNING_CALLS) {
      // The log of how much likelier these arrivals are at 0.3 times the rate.
      double likelier = 0.7 * gap * meanArrivals / meanGap - 1.2 * arrivals;
      evidence = Math.max(0, evidence + Math.min(MAX_EVIDENCE_A_CALL, likelier));
    }
    double weight = 1.0 / (double) Math.min(calls - 1, 4 * LEARNING_CALLS);
    meanGap += (gap - meanGap) * weight;
    meanArrivals += (arrivals - meanArrivals) * weight;
    if (evidence <= 2 * MAX_EVIDENCE_A_CALL + Math.log(limit)) {
      return false;
    }
    evidence = 0;
    calls = 0;
    return true;
  }
}
