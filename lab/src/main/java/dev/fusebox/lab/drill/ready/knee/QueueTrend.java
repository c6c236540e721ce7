package dev.fusebox.lab.drill.ready.knee;

import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadResult;

/**
 * Tells whether a queue is building up during a step of load, by the medians of its first and last
 * thirds. A short step can end before the queue has broken a latency target that it must break in
 * the end. At 2% above capacity, latency grows by 2% of the time that passes.
 */
final class QueueTrend implements Load.Listener {
  private static final double STEEPEST = 0.02;

  /** The medians of a steady service differ too, and more so in a slow one. */
  private static final double NOISE = 0.25;

  private static final double LEAST_NANOS = 20e6;
  private static final int FEWEST_ANSWERS = 10;

  private final Tally early = new Tally(ClientOutcome::of);
  private final Tally late = new Tally(ClientOutcome::of);
  private final double requests;
  private final double seconds;

  QueueTrend(double rate, double seconds) {
    this.requests = rate * seconds;
    this.seconds = seconds;
  }

  @Override
  public void answered(LoadResult answer) {
    if (answer.index() < requests / 3) {
      early.answered(answer);
    } else if (answer.index() >= 2 * requests / 3) {
      late.answered(answer);
    }
  }

  boolean isRising() {
    if (Math.min(early.count(), late.count()) < FEWEST_ANSWERS) {
      return false;
    }
    long before = early.latency().getValueAtPercentile(50);
    long growth = late.latency().getValueAtPercentile(50) - before;
    double nanosBetween = 2 * seconds / 3 * 1e9;
    return growth > Math.max(STEEPEST * nanosBetween, Math.max(NOISE * before, LEAST_NANOS));
  }
}
