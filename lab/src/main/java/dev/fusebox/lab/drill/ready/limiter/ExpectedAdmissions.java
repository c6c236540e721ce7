package dev.fusebox.lab.drill.ready.limiter;

import dev.fusebox.lab.drill.ready.TargetLimit;
import java.util.Optional;

/**
 * What a limit should admit on a number of instances, and the load that shows whether it does.
 *
 * @param perSecond the calls that all instances together should admit
 */
record ExpectedAdmissions(TargetLimit limit, int instances, double perSecond) {
  private static final double TOLERANCE = 0.05;

  /** A sliding window frees its permits in slices, a little late. */
  private static final double WINDOW_TOLERANCE = 0.08;

  private static final double LONGEST_WINDOW = 120;
  private static final double MEASURING_SECONDS = 8;
  private static final double DRAINING_SECONDS = 5;
  private static final double FASTEST_DRAINING = 1000;

  /** The calls that all instances admit at once after a rest. */
  double capacity() {
    return limit.capacity() * perSecond / limit.perSecond();
  }

  /** Well above the limit; further above a low one, so that there are refusals enough to judge. */
  double overload() {
    if (limit.losesTime()) {
      return Math.min(10 * perSecond, Math.max(2 * perSecond, 200));
    }
    return perSecond > 250
        ? 1.5 * perSecond
        : Math.max(2 * perSecond, Math.min(10 * perSecond, 20));
  }

  /**
   * The rate that uses up the burst in a few seconds. A window is filled as it will be measured.
   */
  double drainingRate(double overload) {
    return isMeasurableWindow()
        ? overload
        : Math.max(overload, Math.min(FASTEST_DRAINING, perSecond + capacity() / DRAINING_SECONDS));
  }

  /** How long to measure: for twenty permits if they are few, and for whole windows. */
  double measuringSeconds(Optional<Double> wanted) {
    double seconds = wanted.orElse(Math.max(MEASURING_SECONDS, Math.min(30, 20 / perSecond)));
    return isMeasurableWindow() ? Math.ceil(seconds / limit.period()) * limit.period() : seconds;
  }

  /** The fewest calls that a saturated limit may admit in this time. */
  double least(double seconds, double offered) {
    if (limit.isWindow() && !isMeasurableWindow()) {
      return 0;
    }
    double rate = limit.losesTime() ? perSecond * offered / (perSecond + offered) : perSecond;
    return rate * seconds - margin(seconds, offered);
  }

  /** The most. */
  double most(double seconds, double offered) {
    return limit.isWindow() && !isMeasurableWindow()
        ? capacity()
        : perSecond * seconds + margin(seconds, offered);
  }

  /** Samples are not taken on a window's edge, so they can cut into one of its bursts. */
  private double margin(double seconds, double offered) {
    return limit.isWindow()
        ? WINDOW_TOLERANCE * perSecond * seconds
            + Math.min(0.1 * offered, 0.05 * perSecond * seconds)
            + instances
        : TOLERANCE * perSecond * seconds + instances;
  }

  private boolean isMeasurableWindow() {
    return limit.isWindow() && limit.period() <= LONGEST_WINDOW;
  }
}
