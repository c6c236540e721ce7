package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.Outcomes;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Span;
import java.util.List;

/**
 * Tells the methods that a drill's requests reach from those that only other traffic calls.
 *
 * <p>The proof is a {@linkplain PhaseRunner#trace trace}. Where requests cannot be traced, a method
 * is on their path if it is called along with them, and not at all once they stop. If neither is
 * so, the drill cannot tell, and does not take the method for its own.
 *
 * @param traced the methods to which requests were traced
 * @param inferred the methods that nothing else calls
 */
public record RequestPath(List<DrilledMethod> traced, List<DrilledMethod> inferred) {
  private static final double LISTENING_SECONDS = 2;

  /** Sends requests for a second, and finds out which of these methods they reach. */
  public static RequestPath find(
      ReadyMadeDrill drill, PhaseRunner stage, List<DrilledMethod> methods, double rate) {
    if (methods.isEmpty()) {
      return new RequestPath(List.of(), List.of());
    }
    DrillPhase phase = drill.phase("tracing", 1, Math.max(1, rate)).mayFallBehind();
    methods.forEach(method -> phase.under(stage.trace(method.signature())));
    PhaseRecord record = stage.runAndSettle(phase);
    List<DrilledMethod> traced =
        methods.stream().filter(method -> isTraced(record, method)).toList();
    List<DrilledMethod> inStep =
        methods.stream()
            .filter(method -> !traced.contains(method) && record.mostRequestsCall(method.name()))
            .toList();
    if (inStep.isEmpty()) {
      return new RequestPath(traced, inStep);
    }
    Span pause = stage.listen(LISTENING_SECONDS);
    return new RequestPath(
        traced, inStep.stream().filter(m -> pause.counts(m.name()).calls() == 0).toList());
  }

  /**
   * Whether half of the requests that were served reached the method, or all its calls were theirs.
   */
  static boolean isTraced(PhaseRecord record, DrilledMethod method) {
    Outcomes all = record.whole().counts(method.name()).outcomes();
    long own = record.whole().traced(method.signature());
    return own > 0
        && (2 * own >= record.tally().count(ClientOutcome.NORMAL)
            || own >= all.total() - all.refused());
  }

  public boolean includes(DrilledMethod method) {
    return traced.contains(method) || inferred.contains(method);
  }
}
