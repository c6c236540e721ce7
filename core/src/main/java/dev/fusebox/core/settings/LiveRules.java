package dev.fusebox.core.settings;

import dev.fusebox.control.Lease;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.kind.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The live changes in force, as an immutable value. A change with a lease lies on top of one
 * without, which applies again when the lease ends.
 */
public final class LiveRules {
  public static final LiveRules NONE = new LiveRules(List.of(), Long.MAX_VALUE / 2);

  private static final int MAX_RULES = 2_000;

  private final List<Rule> rules;

  /** Starts above every rank that a file can give. */
  private final long nextRank;

  private LiveRules(List<Rule> rules, long nextRank) {
    this.rules = rules;
    this.nextRank = nextRank;
  }

  /** Oldest first. */
  public List<Rule> rules() {
    return rules;
  }

  /** The rules that are here and not in the other. */
  public List<Rule> notIn(LiveRules other) {
    return rules.stream().filter(rule -> !other.rules.contains(rule)).toList();
  }

  /** These rules and a change. */
  public LiveRules with(SettingsChange change, long now) {
    TargetPattern pattern = TargetPattern.parse(change.target());
    Lease lease = Lease.of(change.lease(), now);
    List<Rule> next = new ArrayList<>(rules);
    long rank = nextRank;
    for (Map.Entry<String, String> value : change.values().entrySet()) {
      Rule.Origin origin =
          new Rule.Origin(Setting.Source.LIVE, "a live change", rank++, lease, change.note());
      Rule added = new Rule(pattern, value.getKey(), value.getValue(), origin);
      next.removeIf(
          rule ->
              rule.pattern.equals(pattern)
                  && rule.key.toString().equals(added.key.toString())
                  && (!lease.isTimed() || rule.isTimed()));
      next.add(added);
    }
    if (next.size() > MAX_RULES) {
      throw new IllegalArgumentException(
          "over " + MAX_RULES + " live settings; export them to the config file, and unset them");
    }
    return new LiveRules(List.copyOf(next), rank);
  }

  /**
   * These rules after an undo, which reaches only those that were set under this very pattern.
   *
   * @param keys settings, or whole guards such as {@code retry}; none means all
   */
  public LiveRules without(TargetPattern pattern, List<String> keys, Setting.Layer layer) {
    List<String> prefixes = keys.stream().map(LiveRules::prefix).toList();
    // Of a lasting rule and a timed one for the same key, the timed one is the later.
    Map<String, Rule> onTop = new HashMap<>();
    Set<Rule> gone = new HashSet<>();
    for (Rule rule : rules) {
      String key = rule.key.toString();
      if (rule.pattern.equals(pattern)
          && (keys.isEmpty() || prefixes.contains(rule.guardId()) || prefixes.contains(key))) {
        onTop.put(key, rule);
        gone.add(rule);
      }
    }
    switch (layer) {
      case TOP -> gone.retainAll(onTop.values());
      case TIMED -> gone.removeIf(rule -> !rule.isTimed());
      case LASTING -> gone.removeIf(Rule::isTimed);
      case BOTH -> {}
    }
    return without(gone::contains);
  }

  public LiveRules without(Predicate<Rule> gone) {
    return new LiveRules(rules.stream().filter(gone.negate()).toList(), nextRank);
  }

  /** The rules that have no lease. */
  public LiveRules lasting() {
    return without(Rule::isTimed);
  }

  private static String prefix(String typed) {
    SettingKey key = SettingKey.parse(typed, "true");
    int dot = typed.lastIndexOf('.');
    return dot < 0 || ValueType.isCount(typed.substring(dot + 1)) ? key.guardId() : key.toString();
  }

  /** These rules without those whose lease has ended; this very object if there are none. */
  public LiveRules at(long now) {
    for (Rule rule : rules) {
      if (rule.origin.lease().isOver(now)) {
        return without(each -> each.origin.lease().isOver(now));
      }
    }
    return this;
  }

  public List<Setting> view(long now) {
    return rules.stream()
        .map(rule -> rule.view(rule.pattern.toString(), rule.key.toString(), now))
        .toList();
  }
}
