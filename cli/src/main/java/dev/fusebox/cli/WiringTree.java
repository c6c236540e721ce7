package dev.fusebox.cli;

import dev.fusebox.control.TargetStats;
import dev.fusebox.control.Wire;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Writes who calls whom as a tree, from each route and each method that nothing else calls. */
public final class WiringTree {
  private final Map<String, List<Wire>> wires = new LinkedHashMap<>();
  private final Set<String> shown = new HashSet<>();
  private final List<String> lines = new ArrayList<>();

  private WiringTree() {}

  /** The lines, after a blank one and a heading. There are none if no target has a wire. */
  public static List<String> lines(List<TargetStats> targets) {
    WiringTree tree = new WiringTree();
    Set<String> called = new HashSet<>();
    for (TargetStats target : targets) {
      if (!target.wires().isEmpty()) {
        tree.wires.put(target.name(), target.wires());
        target.wires().forEach(wire -> called.add(wire.to()));
      }
    }
    if (!tree.wires.isEmpty()) {
      tree.lines.addAll(List.of("", "WIRING (mean calls for each request, or each call)"));
    }
    tree.wires.keySet().stream().filter(name -> !called.contains(name)).forEach(tree::addRoot);
    // Methods that only call each other have no outermost caller.
    tree.wires.keySet().forEach(tree::addRoot);
    return tree.lines;
  }

  private void addRoot(String name) {
    if (shown.add(name)) {
      lines.add(name);
      addCallees(name, "  ");
    }
  }

  private void addCallees(String name, String indent) {
    List<Wire> own = wires.getOrDefault(name, List.of());
    // With nothing between a route and its dependencies, the sample only repeats the exact counts.
    boolean flat = own.stream().noneMatch(wire -> wires.containsKey(wire.to()));
    for (Wire wire : own) {
      if (flat && wire.source() == Wire.Source.BODY && isCountedExactly(wire.to(), own)) {
        continue;
      }
      String label =
          switch (wire.source()) {
            case BODY -> "";
            case FALLBACK -> "fallback: ";
            case REQUEST -> flat ? "" : "in all: ";
          };
      boolean repeated = wires.containsKey(wire.to()) && !shown.add(wire.to());
      lines.add(indent + label + mean(wire) + " x " + wire.to() + (repeated ? " (see above)" : ""));
      if (!repeated) {
        addCallees(wire.to(), indent + "  ");
      }
    }
  }

  private static boolean isCountedExactly(String callee, List<Wire> wires) {
    return wires.stream()
        .anyMatch(wire -> wire.source() == Wire.Source.REQUEST && wire.to().equals(callee));
  }

  private static String mean(Wire wire) {
    double mean = wire.perCall();
    return mean < 0.01
        ? "<0.01"
        : String.format(Locale.ROOT, mean < 1 ? "%.2f" : "%.1f", mean).replaceAll("\\.0+$", "");
  }
}
