package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.Outcome;
import dev.fusebox.control.TracedCall;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a request does with no fault.
 *
 * @param runs its clean runs: two at the start, and those around the experiment that is judged
 * @param awaited the signatures of the calls that its answer waits for
 */
public record Baseline(List<Run> runs, Set<String> awaited) {
  /** With more clean runs. */
  public Baseline plus(Run... more) {
    return new Baseline(Stream.concat(runs.stream(), Stream.of(more)).toList(), awaited);
  }

  /**
   * Whether a run shows the request at its baseline. Other traffic may change its answer, and a
   * cache may spare its calls, so either the usual answer or the usual calls will do.
   */
  public boolean isMetBy(Run run) {
    Run usual = runs.get(0);
    if (run.failed()) {
      return false;
    }
    Set<String> worked = new HashSet<>();
    run.calls().stream()
        .filter(call -> call.outcome() == Outcome.OK)
        .forEach(call -> worked.add(call.signature()));
    boolean usualCalls =
        usual.calls().stream()
            .filter(call -> call.outcome() == Outcome.OK && awaits(call))
            .allMatch(call -> worked.contains(call.signature()));
    return usualCalls || hasAnswerOf(run);
  }

  public boolean hasAnswerOf(Run run) {
    return Answers.alike(run, runs);
  }

  boolean awaits(TracedCall call) {
    return awaited.contains(call.signature());
  }

  /** The most calls with a signature that any clean run made. */
  int most(String signature) {
    return runs.stream().mapToInt(run -> run.count(signature)).max().orElse(0);
  }
}
