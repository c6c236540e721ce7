package dev.fusebox.lab.plan.input;

import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The methods that the recommended settings go on. They change no figure, so they are read once,
 * and not for each scenario and way out.
 */
public final class PlanTargets {
  /** What a method is to the recommended settings. */
  public enum Role {
    CRITICAL("critical"),
    NOT_CRITICAL("notCritical"),
    RETRIED("retried"),
    DATABASE("database"),
    BACKGROUND("background");

    final String key;

    Role(String key) {
      this.key = key;
    }
  }

  private final Map<Role, List<String>> patterns = new EnumMap<>(Role.class);

  /** Reads the {@code targets} of a plan file, if it has any. */
  public PlanTargets(YamlNode file) {
    file.get("targets").ifPresent(this::read);
  }

  /** Whether the file names its methods. If not, they are stand-ins. */
  public boolean areNamed() {
    return patterns.values().stream().anyMatch(some -> !some.isEmpty());
  }

  public List<String> of(Role role) {
    return areNamed()
        ? patterns.getOrDefault(role, List.of())
        : List.of("com.example.YourService#" + role.key);
  }

  private void read(YamlNode node) {
    node.allowOnly(Stream.of(Role.values()).map(role -> role.key).toList());
    for (Role role : Role.values()) {
      node.get(role.key)
          .ifPresent(
              items ->
                  patterns.put(
                      role,
                      items.oneOrMany().stream()
                          .map(item -> item.as(PlanTargets::methods))
                          .toList()));
    }
    if (!Collections.disjoint(new HashSet<>(of(Role.CRITICAL)), of(Role.NOT_CRITICAL))) {
      throw node.require(Role.NOT_CRITICAL.key).error("names a method that is also critical");
    }
  }

  private static String methods(String text) {
    TargetPattern pattern = TargetPattern.parse(text);
    if (!pattern.namesMethods()) {
      throw new IllegalArgumentException("guards go on methods; write it like com.acme.Api#order");
    }
    return pattern.toString();
  }
}
