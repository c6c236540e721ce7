package dev.fusebox.agent.engine;

import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.settings.Rule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The settings rules and the faults in force. Either can require a method to be woven although it
 * has no annotation.
 */
final class RulesAndFaults {
  final List<Rule> rules = new ArrayList<>();
  final Set<TargetPattern> faults = new LinkedHashSet<>();

  /** The patterns that can cause a method to be woven. */
  final Set<TargetPattern> patterns = new LinkedHashSet<>();

  /** Those, and the patterns of rules that only adjust guards. */
  private final Set<TargetPattern> all = new LinkedHashSet<>();

  RulesAndFaults(List<Rule> anyRules, Set<TargetPattern> faultPatterns) {
    for (Rule rule : anyRules) {
      if (rule.pattern().namesMethods()) {
        rules.add(rule);
      }
    }
    for (TargetPattern pattern : faultPatterns) {
      if (pattern.namesMethods()) {
        faults.add(pattern);
      }
    }
    patterns.addAll(faults);
    all.addAll(faults);
    for (Rule rule : rules) {
      all.add(rule.pattern());
      if (rule.addsGuard()) {
        patterns.add(rule.pattern());
      }
    }
  }

  boolean names(Candidate method) {
    return anyMatches(patterns, method);
  }

  /** The patterns of all the rules and faults that name a method. */
  Set<TargetPattern> naming(Candidate method) {
    Set<TargetPattern> naming = new LinkedHashSet<>();
    for (TargetPattern pattern : all) {
      if (method.isNamedBy(pattern)) {
        naming.add(pattern);
      }
    }
    return naming;
  }

  static boolean anyMatches(Set<TargetPattern> patterns, Candidate method) {
    for (TargetPattern pattern : patterns) {
      if (method.isNamedBy(pattern)) {
        return true;
      }
    }
    return false;
  }

  /** The patterns of the rules that only one of the two has. */
  Set<TargetPattern> rulesChangedSince(RulesAndFaults before) {
    Set<Rule> common = new LinkedHashSet<>(rules);
    common.retainAll(new LinkedHashSet<>(before.rules));
    Set<TargetPattern> changed = new LinkedHashSet<>();
    for (List<Rule> list : List.of(rules, before.rules)) {
      for (Rule rule : list) {
        if (!common.contains(rule)) {
          changed.add(rule.pattern());
        }
      }
    }
    return changed;
  }
}
