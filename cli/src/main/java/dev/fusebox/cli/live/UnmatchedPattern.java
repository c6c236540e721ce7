package dev.fusebox.cli.live;

import dev.fusebox.control.Instance;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.Names;
import java.util.List;

/** Builds the message for a pattern that matches no target. */
final class UnmatchedPattern {
  private UnmatchedPattern() {}

  static String warning(String pattern, Instance instance) {
    List<String> notHooked =
        TargetKind.of(pattern) == TargetKind.METHOD ? List.of() : instance.status().notHooked();
    if (!notHooked.isEmpty()) {
      return pattern
          + " matches nothing, and never will in a library that is not hooked. "
          + String.join(" ", notHooked.stream().map(line -> line + ".").toList());
    }
    return pattern
        + " matches nothing yet; "
        + Names.nearest(pattern, instance.targets().stream().map(TargetStats::name).toList())
            .filter(name -> !name.equals(pattern))
            .map(name -> "did you mean " + name + "?")
            .orElse("see 'fusebox status' and 'fusebox methods'");
  }
}
