package dev.fusebox.lab.drill.engine;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.Outcome;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetStats;
import java.util.Arrays;

/** A target's counters, which can be added across instances and subtracted across time. */
public record TargetCounts(
    Outcomes outcomes,
    long fallbacks,
    long stale,
    long retries,
    long injected,
    long attempts,
    long sent) {

  static final TargetCounts NONE = new TargetCounts(Outcomes.NONE, 0, 0, 0, 0, 0, 0);

  static TargetCounts of(TargetStats target) {
    return new TargetCounts(
        target.outcomes(),
        target.fallbacks(),
        target.stale(),
        target.retries(),
        target.injected(),
        target.attempts(),
        target.sent());
  }

  /** Users' calls: retries are not among them. */
  public long calls() {
    return outcomes.total();
  }

  /** Leaves out a route's successes that hold the result of some fallback beneath it. */
  public long ownFallbacks() {
    return Math.min(fallbacks, calls() - outcomes.ok());
  }

  /** Such as "95 ok, 5 failed". */
  public String endings() {
    return Arrays.stream(Outcome.values())
        .filter(outcome -> outcomes.get(outcome) > 0)
        .map(outcome -> outcomes.get(outcome) + " " + outcome.key())
        .collect(joining(", "));
  }

  TargetCounts plus(TargetCounts other) {
    return add(outcomes.plus(other.outcomes), other, 1);
  }

  TargetCounts minus(TargetCounts earlier) {
    return add(outcomes.minus(earlier.outcomes), earlier, -1);
  }

  private TargetCounts add(Outcomes sum, TargetCounts other, int sign) {
    return new TargetCounts(
        sum,
        fallbacks + sign * other.fallbacks,
        stale + sign * other.stale,
        retries + sign * other.retries,
        injected + sign * other.injected,
        attempts + sign * other.attempts,
        sent + sign * other.sent);
  }
}
