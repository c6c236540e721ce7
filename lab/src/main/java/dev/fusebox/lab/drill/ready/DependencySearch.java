package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Histograms;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Span;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the dependency behind another library's guard where the wiring does not show it. It delays
 * each of the request's dependencies for one request, and sees whether the guard's call is delayed.
 * A failure would not do: the guarded code might swallow it, which is for the drill to find.
 */
record DependencySearch(ReadyMadeDrill drill, PhaseRunner stage, DrilledTarget target) {
  private static final double SHORTEST_DELAY = 0.5;

  /** One of the dependencies that the requests have called in a span of healthy traffic. */
  String among(List<String> called, Span healthy) {
    if (!drill.spec.watching()) {
      if (called.size() == 1) {
        return called.get(0);
      }
      double delay = Math.max(SHORTEST_DELAY, 4 * medianSeconds(healthy));
      // A name such as /pets/* is also a pattern that delays /pets/*/visits, so it comes later.
      Comparator<String> narrowestFirst =
          Comparator.comparingInt(name -> healthy.last().names(name).size());
      for (String name : called.stream().sorted(narrowestFirst).toList()) {
        // One request may be slow by chance.
        if (IntStream.range(0, 2).allMatch(attempt -> delaysTheGuard(name, delay))) {
          return name;
        }
      }
    }
    throw new CouldNotRun(
        "The drill cannot tell what "
            + target.name()
            + " guards. Name the dependency or the method to break with --dependency"
            + (called.isEmpty() ? "." : "; the requests call " + String.join(", ", called) + "."));
  }

  private boolean delaysTheGuard(String dependency, double seconds) {
    FaultSpec fault = FaultSpec.on(dependency).delay(ReadyMadeDrill.duration(seconds)).build();
    DrillPhase trial =
        DrillPhase.eachOnce(
                "looking for the dependency", drill.spec.requests(), 5, DrillPhase.DEFAULT_TIMEOUT)
            .under(drill.standing)
            .under(new Condition.Injected(fault));
    Span span = stage.runAndSettle(trial).whole();
    return span.counts(target.names()).outcomes().timedOut() > 0
        || medianSeconds(span) >= 0.9 * seconds;
  }

  private double medianSeconds(Span span) {
    return span.latency(target.names(), Histograms::all).getValueAtPercentile(50) / 1e9;
  }
}
