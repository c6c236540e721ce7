package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.TracedCall;

/**
 * One experiment, as it went.
 *
 * @param before the clean run just before it
 * @param broken the run with the fault, which hit at least one call
 */
public record Observation(
    Experiment experiment, CallPoint point, Baseline baseline, Run before, Run broken) {
  /** The first call that the fault hit. */
  public TracedCall hit() {
    return broken.hits().get(0);
  }

  /** How many calls of a clean run the fault would hit, if none were repeated. */
  int callsHit() {
    return experiment.isOutage()
        ? Math.max(1, baseline.most(point.signature()) - point.nth(before) + 1)
        : 1;
  }

  /** How often each call was tried, at least. The later calls of a loop are not attempts. */
  public int attempts() {
    return broken.hits().size() / callsHit();
  }

  /** The start of a sentence about it. */
  public String intro() {
    return "With " + experiment.words(point);
  }
}
