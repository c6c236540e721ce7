package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Keeps a drill from opening or filling another library's guard that other callers use. A tester
 * has no copy of such a guard, so what the drill's requests do to it, they do to everybody.
 *
 * @param start the moment at which the drill's requests began to be counted apart
 */
record ForeignGuards(Sample start) {
  /** A cold application may fail a request or two by itself. */
  private static final int STRAY_FAILURES = 2;

  /** Other libraries' breakers and bulkheads that the drill's requests have passed. */
  static List<String> onPath(Sample now) {
    return now.targets()
        .filter(target -> now.isOwn() && target.kind().has(TargetKind.Trait.FOREIGN))
        .filter(t -> t.calls() > 0 && (t.breaker() != null || t.bulkhead() != null))
        .map(TargetStats::name)
        .distinct()
        .toList();
  }

  /** Those of them that somebody else has called too. */
  List<String> shared(Sample now) {
    Span span = Span.between(start, now);
    return onPath(now).stream().filter(name -> span.othersCalls(List.of(name)) > 0).toList();
  }

  /** Ends the drill if a shared breaker has counted a trial request as failed or slow. */
  void requireUntouched(Span trial) {
    for (String name : shared(trial.last())) {
      if (failures(trial, name) > 0
          || slowRate(trial.last(), name) > slowRate(trial.first(), name)) {
        throw CouldNotRun.sharedGuard(name);
      }
    }
  }

  /** Ends the drill if a phase is on its way to opening a shared breaker, or fills a bulkhead. */
  void requireUnharmed(Span phase, boolean injecting) {
    for (String name : shared(phase.last())) {
      if (failures(phase, name) > STRAY_FAILURES || (injecting && isFull(phase.last(), name))) {
        throw CouldNotRun.sharedGuard(name);
      }
    }
  }

  private static long failures(Span span, String name) {
    Outcomes outcomes = span.counts(name).outcomes();
    return outcomes.failed() + outcomes.timedOut();
  }

  private static double slowRate(Sample sample, String name) {
    return copies(sample, name)
        .map(TargetStats::breaker)
        .filter(Objects::nonNull)
        .mapToDouble(BreakerStats::slowRate)
        .sum();
  }

  private static boolean isFull(Sample sample, String name) {
    return copies(sample, name)
        .anyMatch(
            target -> {
              BulkheadStats bulkhead = target.bulkhead();
              return bulkhead != null && bulkhead.inUse() >= bulkhead.size();
            });
  }

  private static Stream<TargetStats> copies(Sample sample, String name) {
    return sample.everybody().targets().filter(target -> target.name().equals(name));
  }
}
