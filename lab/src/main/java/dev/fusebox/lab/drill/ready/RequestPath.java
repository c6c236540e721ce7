package dev.fusebox.lab.drill.ready;

import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells the targets that a drill's requests reach from those that only other traffic calls.
 *
 * <p>The proof is that the agents have counted a call there as the drill's own. Where they cannot
 * follow its requests, a target is on their path if it is called along with them, and not at all
 * once they stop. If neither is so, the drill does not take the target for its own.
 */
public final class RequestPath {
  static final double LISTENING_SECONDS = 2;

  private RequestPath() {}

  /** Those of the named targets that the requests of a settled phase have reached. */
  public static List<String> among(List<String> targets, PhaseRecord record, PhaseRunner stage) {
    List<String> reached = new ArrayList<>(targets.stream().filter(record::wasFollowedTo).toList());
    List<String> inStep =
        targets.stream()
            .filter(name -> !reached.contains(name) && record.mostRequestsCall(name))
            .toList();
    if (!inStep.isEmpty()) {
      Span pause = stage.listen(LISTENING_SECONDS);
      inStep.stream().filter(name -> pause.counts(name).calls() == 0).forEach(reached::add);
    }
    return reached;
  }
}
