package dev.fusebox.lab.drill.file;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultField;
import dev.fusebox.control.Switches;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.drill.engine.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the faults, switches, shedding and settings of a phase or of a whole drill. */
record ConditionReader(Environment environment) {
  /** The drill decides a fault's id, lease and note. */
  static final List<String> FAULT_KEYS =
      FaultBuilder.KEYS.stream()
          .filter(key -> !List.of("id", "for", "note").contains(key))
          .toList();

  List<Condition> read(YamlNode node) {
    List<Condition> conditions = new ArrayList<>();
    node.get("faults")
        .ifPresent(all -> all.oneOrMany().forEach(fault -> conditions.add(fault(fault))));
    node.get("switches")
        .ifPresent(
            all ->
                all.entries()
                    .forEach(
                        (feature, on) ->
                            conditions.add(new Condition.Switched(feature.strip(), flag(on)))));
    node.get("shed").ifPresent(shed -> conditions.add(shedding(shed)));
    node.get("settings")
        .ifPresent(
            all ->
                all.entries()
                    .forEach(
                        (target, guards) ->
                            guards
                                .entries()
                                .forEach(
                                    (key, value) ->
                                        settings(
                                            pattern(target, guards),
                                            key.strip(),
                                            value,
                                            conditions))));
    return conditions;
  }

  /** The drill's own conditions, but for those that the phase's replace, and then the phase's. */
  static List<Condition> merge(List<Condition> standing, List<Condition> own) {
    Set<Object> replaced = own.stream().map(ConditionReader::subject).collect(Collectors.toSet());
    return Stream.concat(
            standing.stream().filter(c -> !replaced.contains(subject(c))), own.stream())
        .toList();
  }

  private static Object subject(Condition condition) {
    if (condition instanceof Condition.Changed changed) {
      return List.of(
          changed.target(), Names.canonical(changed.key()).replaceFirst("\\.value$", ""));
    }
    if (condition instanceof Condition.Switched switched) {
      return switched.feature();
    }
    return condition instanceof Condition.Shedding ? Condition.Shedding.class : condition;
  }

  private Condition fault(YamlNode node) {
    FaultBuilder fault = new FaultBuilder();
    node.allowOnly(FAULT_KEYS).require("target");
    for (Map.Entry<String, YamlNode> field : node.entries().entrySet()) {
      String key = field.getKey();
      if (field.getValue().isNull() && FaultField.takesNull(key)) {
        fault.set(key, "null");
      } else {
        environment.read(field.getValue(), text -> fault.set(key, text));
      }
    }
    try {
      return new Condition.Injected(fault.build());
    } catch (IllegalArgumentException e) {
      throw node.error(String.valueOf(e.getMessage()));
    }
  }

  private Condition shedding(YamlNode node) {
    if (node.isScalar()) {
      return new Condition.Shedding(node.asEnum(Switches.Level.class), 100);
    }
    node.allowOnly("level", "percent");
    int percent =
        node.get("percent")
            .map(
                value ->
                    environment.read(value, text -> scalar(text.replace("%", "")).asInt(1, 100)))
            .orElse(100);
    return new Condition.Shedding(node.require("level").asEnum(Switches.Level.class), percent);
  }

  /**
   * Takes a guard's attributes as a config file nests them, or with dots as {@code fusebox set}
   * does.
   */
  private void settings(String target, String key, YamlNode value, List<Condition> conditions) {
    if (value.isMap()) {
      value
          .entries()
          .forEach(
              (attribute, inner) ->
                  settings(target, key + "." + attribute.strip(), inner, conditions));
    } else if (value.isList() && Names.canonical(key).equals("ratelimited")) {
      for (int i = 0; i < value.items().size(); i++) {
        settings(target, key + "." + (i + 1), value.items().get(i), conditions);
      }
    } else {
      String text =
          value.isList()
              ? value.items().stream().map(environment::text).collect(joining(","))
              : environment.text(value);
      conditions.add(new Condition.Changed(target, key, text.strip()));
    }
  }

  private String pattern(String key, YamlNode place) {
    String text = environment.key(key, place);
    try {
      return TargetPattern.parse(text).toString();
    } catch (IllegalArgumentException e) {
      throw place.error(String.valueOf(e.getMessage()));
    }
  }

  private boolean flag(YamlNode node) {
    return node.text().contains("${")
        ? environment.read(node, text -> scalar(text).asBoolean())
        : node.asBoolean();
  }

  private static YamlNode scalar(String text) {
    return YamlNode.parse(text, "the value");
  }
}
