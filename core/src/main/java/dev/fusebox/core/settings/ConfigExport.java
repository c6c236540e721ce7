package dev.fusebox.core.settings;

import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.control.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Writes rules as a config file that gives every method the values that it has under them.
 *
 * <p>The rules cannot simply be listed. Among live changes the latest wins, but in a file the
 * narrowest pattern does. So a rule that a later, wider one covers is left out or takes that one's
 * value. The result is then read back, and each method that would still get another value, as
 * through a guard that it shares by name, is given its own entry.
 */
public final class ConfigExport {
  /** An entry for {@code name} changes who shares a guard, which the next round then sees. */
  private static final int MAX_ROUNDS = 4;

  /** Values by target, guard and attribute. */
  private final Map<String, Map<String, Map<String, String>>> targets = new LinkedHashMap<>();

  /**
   * A method that the rules may reach.
   *
   * @param name its name as a target, which has parameter types if it is overloaded
   * @param settings gives its settings under a list of rules
   */
  public record Method(
      String name, String signature, Function<List<Rule>, MethodSettings> settings) {}

  private ConfigExport() {}

  /**
   * The text of the file.
   *
   * @param comments lines for the top of the file
   */
  public static String write(List<Rule> rules, List<Method> methods, List<String> comments) {
    ConfigExport export = new ConfigExport();
    export.addAll(rules);
    List<MethodSettings> wanted = resolve(methods, rules);
    for (int round = 0; round < MAX_ROUNDS && export.correct(methods, wanted); round++) {}
    StringBuilder text = new StringBuilder();
    for (String comment : comments) {
      text.append("# ").append(comment.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " ")).append('\n');
    }
    return text.append(export.yaml()).toString();
  }

  private void addAll(List<Rule> rules) {
    List<Rule> byRank = new ArrayList<>(rules);
    byRank.sort(Comparator.comparingLong(rule -> rule.origin.rank()));
    // In a file the later of two wildcards wins, so each goes after those that cover it.
    List<TargetPattern> wildcards =
        rules.stream().map(Rule::pattern).filter(TargetPattern::hasWildcard).distinct().toList();
    Map<TargetPattern, Long> lastRank = new HashMap<>();
    byRank.forEach(rule -> lastRank.put(rule.pattern, rule.origin.rank()));
    wildcards.stream()
        .sorted(
            Comparator.<TargetPattern>comparingLong(
                    inner -> wildcards.stream().filter(outer -> covers(outer, inner)).count())
                .thenComparingLong(pattern -> lastRank.getOrDefault(pattern, 0L)))
        .forEach(pattern -> targets.put(pattern.toString(), new LinkedHashMap<>()));
    for (int i = 0; i < byRank.size(); i++) {
      Rule rule = byRank.get(i);
      Rule winner = rule;
      for (Rule later : byRank.subList(i + 1, byRank.size())) {
        if (later.key.equals(rule.key) && covers(later.pattern, rule.pattern)) {
          winner = later;
        }
      }
      // A covered rule is still needed if it is what gives its methods the guard.
      if (winner.equals(rule) || (rule.addsGuard() && !winner.addsGuard())) {
        put(rule.pattern.toString(), winner);
      }
    }
    targets.values().removeIf(Map::isEmpty);
  }

  private static boolean covers(TargetPattern outer, TargetPattern inner) {
    return outer.namesMethods() == inner.namesMethods() && outer.matches(inner.toString());
  }

  /** Gives an entry to each method that the file would treat wrongly. False if there is none. */
  private boolean correct(List<Method> methods, List<MethodSettings> wanted) {
    String before = yaml();
    List<MethodSettings> got =
        resolve(methods, ConfigFile.read(YamlNode.parse(before, "the export"), "the export"));
    for (int i = 0; i < methods.size(); i++) {
      Map<SettingKey, Rule> exported = overrides(got.get(i));
      for (Rule rule : overrides(wanted.get(i)).values()) {
        Rule other = exported.get(rule.key);
        if (other == null || !other.text.equals(rule.text)) {
          String overload = TargetPattern.parse(methods.get(i).signature).toString();
          put(targets.containsKey(overload) ? overload : methods.get(i).name, rule);
        }
      }
    }
    return !yaml().equals(before);
  }

  private static List<MethodSettings> resolve(List<Method> methods, List<Rule> rules) {
    List<MethodSettings> all = methods.stream().map(each -> each.settings.apply(rules)).toList();
    all.forEach(SharedRules.NONE.with(all)::applyTo);
    return all;
  }

  private static Map<SettingKey, Rule> overrides(MethodSettings method) {
    Map<SettingKey, Rule> overrides = new LinkedHashMap<>();
    for (GuardSettings guard : method.all()) {
      guard.overrides.values().forEach(rule -> overrides.put(rule.key, rule));
    }
    return overrides;
  }

  private void put(String target, Rule rule) {
    targets
        .computeIfAbsent(TargetPattern.parse(target).toString(), unused -> new LinkedHashMap<>())
        .computeIfAbsent(rule.guardId(), unused -> new LinkedHashMap<>())
        .put(rule.key.attribute().name(), rule.text);
  }

  private String yaml() {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("version", ConfigFile.VERSION);
    document.put("targets", targets);
    return YamlWriter.write(document);
  }
}
