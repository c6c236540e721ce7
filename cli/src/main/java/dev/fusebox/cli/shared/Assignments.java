package dev.fusebox.cli.shared;

import dev.fusebox.control.text.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Settings as they are typed: {@code KEY=VALUE}. */
public final class Assignments {
  private Assignments() {}

  public static Map<String, String> parse(List<String> assignments) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String assignment : assignments) {
      String[] sides = assignment.split("=", 2);
      if (sides.length < 2) {
        throw new IllegalArgumentException(
            Names.quote(assignment) + " is not KEY=VALUE, as in retry.enabled=false");
      }
      if (values.put(sides[0], sides[1]) != null) {
        throw new IllegalArgumentException(Names.quote(sides[0]) + " is given twice");
      }
    }
    return values;
  }
}
