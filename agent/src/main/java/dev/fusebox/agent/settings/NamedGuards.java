package dev.fusebox.agent.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps guards that share a name in agreement. A rule that changes such a guard through one of its
 * methods changes it for all of them; annotations that disagree are an error. Not thread-safe.
 */
public final class NamedGuards {
  private final Map<String, Set<Rule>> overrides = new HashMap<>();
  private final Map<String, List<Claim>> claims = new HashMap<>();

  private record Claim(Object scope, String method, String settings) {}

  /** Notes the rules that reach a method's named guards. True if any of them is new. */
  public boolean collect(MethodSettings method) {
    boolean changed = false;
    for (GuardSettings guard : method.all()) {
      String name = guard.sharedName();
      for (Rule rule : guard.overrides.values()) {
        if (name != null && rule.key.attribute().common()) {
          changed |= overrides.computeIfAbsent(name, unused -> new HashSet<>()).add(rule);
        }
      }
    }
    return changed;
  }

  /** Lays the collected rules over a method's named guards. */
  public void apply(MethodSettings method) {
    for (GuardSettings guard : method.all()) {
      for (Rule rule : overrides.getOrDefault(guard.sharedName(), Set.of())) {
        guard.override(rule);
      }
    }
  }

  /**
   * Notes that a method uses a guard's name.
   *
   * @param scope stands for the class loader: a redeployed application may change its settings
   * @throws IllegalArgumentException if another method gave the name other settings
   */
  public void claim(Object scope, String method, GuardSettings guard) {
    String name = guard.sharedName();
    if (name == null) {
      return;
    }
    String settings = guard.commonText();
    List<Claim> present = claims.get(name);
    if (present == null) {
      present = new ArrayList<>();
      claims.put(name, present);
    }
    for (Claim claim : present) {
      if (claim.scope != scope) {
        continue;
      }
      if (claim.settings.equals(settings)) {
        return;
      }
      throw new IllegalArgumentException(
          "name: '"
              + guard.text("name")
              + "' has other settings on "
              + claim.method
              + " ("
              + claim.settings
              + ") than here ("
              + settings
              + "); make them equal, or use another name");
    }
    present.add(new Claim(scope, method, settings));
  }
}
