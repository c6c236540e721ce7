package dev.fusebox.core.settings;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The rules that apply to named guards. Several methods can share such a guard, so a rule that
 * changes it for one of them changes it for all. Immutable.
 */
public final class SharedRules {
  public static final SharedRules NONE = new SharedRules(Map.of());

  private final Map<String, Set<Rule>> byName;

  private SharedRules(Map<String, Set<Rule>> byName) {
    this.byName = byName;
  }

  /** These, and the rules that reach the methods' named guards. This object if none is new. */
  public SharedRules with(Collection<MethodSettings> methods) {
    Map<String, Set<Rule>> added = new HashMap<>();
    for (MethodSettings method : methods) {
      for (GuardSettings guard : method.all()) {
        String name = guard.sharedName();
        for (Rule rule : guard.overrides.values()) {
          if (name != null && rule.key.attribute().isCommon() && !of(name).contains(rule)) {
            added.computeIfAbsent(name, unused -> new HashSet<>(of(name))).add(rule);
          }
        }
      }
    }
    if (added.isEmpty()) {
      return this;
    }
    byName.forEach(added::putIfAbsent);
    return new SharedRules(added);
  }

  /** The names that have gained rules since {@link #with} made these from the earlier ones. */
  public Set<String> namesChangedSince(SharedRules earlier) {
    if (equals(earlier)) {
      return Set.of();
    }
    Set<String> names = new HashSet<>(byName.keySet());
    names.removeIf(name -> of(name).size() == earlier.of(name).size());
    return names;
  }

  /** Lays the rules over a method's named guards. */
  public void applyTo(MethodSettings method) {
    for (GuardSettings guard : method.all()) {
      String name = guard.sharedName();
      if (name != null) {
        for (Rule rule : of(name)) {
          guard.override(rule);
        }
      }
    }
  }

  private Set<Rule> of(String name) {
    return byName.getOrDefault(name, Set.of());
  }
}
