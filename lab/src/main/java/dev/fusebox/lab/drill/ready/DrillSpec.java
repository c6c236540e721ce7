package dev.fusebox.lab.drill.ready;

import dev.fusebox.lab.load.LoadRequest;
import java.util.List;
import java.util.Map;

/**
 * What a ready-made drill was asked to do, once it has been checked.
 *
 * @param target a pattern; empty if there is none
 * @param requests none if the drill only watches
 */
public record DrillSpec(
    DrillKind kind,
    String target,
    List<LoadRequest> requests,
    DrillOptions options,
    Map<String, String> settings) {
  public boolean watching() {
    return requests.isEmpty();
  }
}
