package dev.fusebox.lab.drill.ready;

import dev.fusebox.lab.load.Request;
import java.util.List;
import java.util.Map;

/**
 * What a ready-made drill was asked to do, once it has been checked.
 *
 * @param target a pattern; empty if there is none
 * @param requests none if the drill only watches
 */
record DrillSpec(
    Kind kind,
    String target,
    List<Request> requests,
    Options options,
    Map<String, String> settings) {
  boolean watching() {
    return requests.isEmpty();
  }
}
