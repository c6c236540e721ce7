package dev.fusebox.lab.drill.file;

import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.load.LoadRequest;
import java.time.Duration;
import java.util.List;

/**
 * A phase as a drill file gives it.
 *
 * @param requests none if it only watches
 * @param until ends the phase early once all of them hold; they must hold by its end
 */
record PlannedPhase(
    String name,
    Duration length,
    double rate,
    List<LoadRequest> requests,
    List<Condition> conditions,
    List<Expectation> until,
    List<Expectation> expectations) {

  /** Whether it sends requests, and does not only watch. */
  boolean sends() {
    return rate > 0 && !requests.isEmpty();
  }
}
