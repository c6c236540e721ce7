package dev.fusebox.agent.hook;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Says quickly which hooks, if any, apply to a class. */
final class HookIndex {
  /** The hooks of a set that apply to a class; none if the class is only the set's landmark. */
  record Match(HookSet set, List<Hook> hooks) {}

  private final List<HookSet> sets;
  private final Set<String> names = new HashSet<>();
  private final Set<String> hookedSupertypes = new HashSet<>();

  HookIndex(List<HookSet> sets) {
    this.sets = sets;
    for (HookSet set : sets) {
      if (set.landmark() != null) {
        names.add(set.landmark());
      }
      for (Hook hook : set.hooks()) {
        (hook.subtypes() ? hookedSupertypes : names).add(hook.type());
      }
    }
  }

  boolean names(String className) {
    return names.contains(className);
  }

  /** The types whose subtypes are hooked. */
  Set<String> hookedSupertypes() {
    return hookedSupertypes;
  }

  /** The hooks for a class that has these among its supertypes. */
  List<Match> matches(String className, Set<String> supertypes) {
    if (supertypes.isEmpty() && !names(className)) {
      return List.of();
    }
    List<Match> matches = new ArrayList<>();
    for (HookSet set : sets) {
      List<Hook> hooks = new ArrayList<>();
      for (Hook hook : set.hooks()) {
        if (hook.subtypes()
            ? supertypes.contains(hook.type()) && !hook.excludes(className)
            : hook.type().equals(className)) {
          hooks.add(hook);
        }
      }
      if (!hooks.isEmpty() || className.equals(set.landmark())) {
        matches.add(new Match(set, hooks));
      }
    }
    return matches;
  }
}
