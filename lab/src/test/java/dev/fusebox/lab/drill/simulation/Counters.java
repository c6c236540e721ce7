package dev.fusebox.lab.drill.simulation;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Latency;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import java.util.List;
import org.HdrHistogram.Histogram;

/** One simulated target's counts. */
final class Counters {
  final long[] outcomes = new long[Outcome.values().length];
  final Histogram ok = new Histogram(2);
  final Histogram failed = new Histogram(2);
  final Histogram fallback = new Histogram(2);
  long injected;
  long unsent;

  @SuppressWarnings("EnumOrdinal") // Outcomes.of takes its counts in this order.
  void record(Outcome outcome, double seconds) {
    outcomes[outcome.ordinal()]++;
    if (outcome == Outcome.OK) {
      ok.recordValue(nanos(seconds));
    } else if (!outcome.isRefusal()) {
      failed.recordValue(nanos(seconds));
    }
  }

  static long nanos(double seconds) {
    return Math.max(0, (long) (seconds * 1e9));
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
        TargetKind.of(name),
        name,
        all.total(),
        all,
        fallback.getTotalCount(),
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
        fallbackCalls,
        List.of(),
        List.of(),
        List.of());
  }
}
