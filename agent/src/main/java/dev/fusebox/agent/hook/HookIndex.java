package dev.fusebox.agent.hook;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Looks up the hooks, if any, that apply to a class. It is asked about every class that loads. */
final class HookIndex {
  /** The hooks of a set that apply to a class; none if the class is only the set's landmark. */
  record Match(HookSet set, List<Hook> hooks) {}

  private final List<HookSet> sets;
  private final Set<String> hookedTypes = new HashSet<>();
  private final Set<String> hookedSupertypes = new HashSet<>();

  HookIndex(List<HookSet> sets) {
    this.sets = sets;
    for (HookSet set : sets) {
      if (set.landmark() != null) {
        hookedTypes.add(set.landmark().replace('.', '/'));
      }
      for (Hook hook : set.hooks()) {
        (hook.subtypes() ? hookedSupertypes : hookedTypes).add(hook.internalName());
      }
    }
  }

  /** The hooks for a class, given its internal name and those of its supertypes. */
  List<Match> matches(String internalName, Set<String> supertypes) {
    if (!hookedTypes.contains(internalName)
        && (supertypes.isEmpty() || Collections.disjoint(supertypes, hookedSupertypes))) {
      return List.of();
    }
    String className = internalName.replace('/', '.');
    List<Match> matches = new ArrayList<>();
    for (HookSet set : sets) {
      List<Hook> hooks = new ArrayList<>();
      for (Hook hook : set.hooks()) {
        if (hook.subtypes()
            ? supertypes.contains(hook.internalName()) && !hook.excludes(className)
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
