package dev.fusebox.core.gate;

import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.settings.Application;
import dev.fusebox.core.settings.GuardSettings;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.settings.NameClaims;
import dev.fusebox.core.settings.Rule;
import dev.fusebox.core.settings.SharedRules;
import dev.fusebox.core.target.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The rules about routes and dependencies, and the settings that they give to each. Immutable. */
public final class GateRules {
  static final GateRules NONE = new GateRules(List.of());

  /** Routes and dependencies share names with each other, and not with methods. */
  private static final Application APPLICATION = new Application(null);

  private final List<Rule> rules = new ArrayList<>();
  private final Set<TargetPattern> patterns = new LinkedHashSet<>();
  private final SharedRules shared;

  /** Takes those of the rules that are not about methods. */
  public GateRules(List<Rule> all) {
    for (Rule rule : all) {
      if (!rule.pattern().namesMethods()) {
        rules.add(rule);
        patterns.add(rule.pattern());
      }
    }
    shared = SharedRules.NONE.with(ofPatterns());
  }

  /** The settings of each pattern, as if it were a target's name. */
  public List<MethodSettings> ofPatterns() {
    List<MethodSettings> all = new ArrayList<>();
    for (TargetPattern pattern : patterns) {
      all.add(unshared(pattern.toString(), List.of(), rules));
    }
    return all;
  }

  /** A target's settings under some rules, less those that reach it through a shared name. */
  static MethodSettings unshared(String name, List<String> aliases, List<Rule> rules) {
    return new MethodSettings(name, aliases, List.of(), rules, APPLICATION);
  }

  List<Rule> rules() {
    return rules;
  }

  Set<TargetPattern> patterns() {
    return patterns;
  }

  MethodSettings settings(String name, List<String> aliases) {
    MethodSettings settings = unshared(name, aliases, rules);
    shared.applyTo(settings);
    return settings;
  }

  /**
   * Refuses rules that cannot work. A route or a dependency is not known until its first call, so
   * each pattern is also checked as if it were a target's name.
   *
   * @param known the routes and dependencies that have been called
   * @throws IllegalArgumentException naming the target, the guard and the fix
   */
  public void check(Collection<Target> known) {
    NameClaims claims = new NameClaims();
    for (TargetPattern pattern : patterns) {
      String name = pattern.toString();
      check(name, settings(name, List.of()), claims, !pattern.hasWildcard());
    }
    for (Target target : known) {
      check(target.name(), settings(target.name(), target.aliases()), claims, true);
    }
  }

  /**
   * Checks one target's settings.
   *
   * @param exact whether the name is a target's, and so shows all its path variables
   */
  static void check(String name, MethodSettings settings, NameClaims claims, boolean exact) {
    for (GuardSettings guard : settings.enabled()) {
      try {
        guard.check();
        if (guard.isKeyed()) {
          RequestKey key = RequestKey.parse(guard.get(Attribute.PER));
          if (exact) {
            key.checkOn(name);
          }
        }
        claims.claim(name, guard);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            name + ": " + guard.describe() + " " + e.getMessage(), e);
      }
    }
  }
}
