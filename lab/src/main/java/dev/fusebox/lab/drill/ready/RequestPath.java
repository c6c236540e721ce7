package dev.fusebox.lab.drill.ready;

import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Stage;
import org.jspecify.annotations.Nullable;

/** Tells the methods that a drill's request passes from those that other people's traffic calls. */
final class RequestPath {
  private final ReadyMade drill;
  private final Stage stage;
  private final String drilled;
  private final PhaseRecord warmUp;
  private @Nullable Span pause;

  RequestPath(ReadyMade drill, Stage stage, String drilled, PhaseRecord warmUp) {
    this.drill = drill;
    this.stage = stage;
    this.drilled = drilled;
    this.warmUp = warmUp;
  }

  /**
   * Whether a method is the drilled one or is known to call it, or else whether its calls kept step
   * with the warm-up's requests and stop when they do.
   */
  boolean includes(String method) {
    Span span = warmUp.whole();
    return method.equals(drilled)
        || span.last()
            .targets()
            .anyMatch(t -> t.name().equals(method) && t.dependencies().contains(drilled))
        || (span.counts(method).calls() % Math.max(1, warmUp.tally().requests()) == 0
            && pause().counts(method).calls() == 0);
  }

  private Span pause() {
    if (pause == null) {
      pause = drill.listen(stage).whole();
    }
    return pause;
  }
}
