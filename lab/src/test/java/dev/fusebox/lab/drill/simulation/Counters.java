package dev.fusebox.lab.drill.simulation;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Distribution;
import dev.fusebox.control.Latency;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetStats;
import java.util.List;

/** One simulated target's counts. */
final class Counters {
  final long[] outcomes = new long[Outcome.values().length];
  Distribution ok = Distribution.EMPTY;
  Distribution failed = Distribution.EMPTY;
  Distribution fallback = Distribution.EMPTY;
  long injected;
  long unsent;

  @SuppressWarnings("EnumOrdinal") // Outcomes.of takes its counts in this order.
  void record(Outcome outcome, double seconds) {
    outcomes[outcome.ordinal()]++;
    if (outcome == Outcome.OK) {
      ok = ok.plus(one(seconds));
    } else if (!outcome.isRefusal()) {
      failed = failed.plus(one(seconds));
    }
  }

  static Distribution one(double seconds) {
    return Distribution.builder().add((long) (seconds * 1e9), 1).build();
  }

  TargetStats view(
      String name,
      BreakerStats breaker,
      List<LimiterStats> limiters,
      List<String> calls,
      List<String> fallbackCalls) {
    Outcomes all = Outcomes.of(outcomes);
    long attempts = all.total() - all.refused();
    return new TargetStats(
        name,
        TargetStats.Kind.of(name),
        name,
        all.total(),
        all,
        fallback.count(),
        0,
        0,
        injected,
        attempts,
        attempts - unsent,
        0,
        Latency.NONE,
        TargetStats.Recent.IDLE,
        List.of(),
        breaker,
        limiters,
        null,
        calls,
        fallbackCalls);
  }
}
