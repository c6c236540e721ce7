package dev.fusebox.core.settings;

import dev.fusebox.control.Setting;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.guard.GuardKinds;
import dev.fusebox.core.guard.observed.ObservedKind;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.GuardKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The guards of one target: its annotations, if it is a method, with the matching rules laid over
 * them.
 */
public final class MethodSettings {
  private final String signature;
  private final List<String> aliases;
  private final Map<String, GuardSettings> guards = new TreeMap<>();

  /** Resolves the settings of a method that has no aliases, and is alone in its application. */
  public MethodSettings(String signature, List<Declaration> declared, List<Rule> rules) {
    this(signature, List.of(), declared, rules, new Application(null));
  }

  /**
   * Resolves a method's settings.
   *
   * @param signature its name as a target, with its parameter types
   * @param aliases the other signatures by which a rule may name it
   */
  public MethodSettings(
      String signature,
      List<String> aliases,
      List<Declaration> declared,
      List<Rule> rules,
      Application application) {
    this.signature = signature;
    this.aliases = aliases;
    TargetKind target = TargetKind.of(signature);
    Map<GuardKind, Integer> counts = new HashMap<>();
    for (Declaration declaration : declared) {
      int number = counts.getOrDefault(declaration.kind(), 0) + 1;
      counts.put(declaration.kind(), declaration.kind().isRepeatable() ? number : 0);
      GuardSettings guard =
          new GuardSettings(declaration.kind(), number, target, declaration, application);
      guards.put(guard.id(), guard);
    }
    List<Rule> matching = new ArrayList<>();
    for (Rule rule : rules) {
      if (rule.matches(signature, aliases)) {
        matching.add(rule);
        if (rule.addsGuard() && !guards.containsKey(rule.guardId())) {
          guards.put(
              rule.guardId(),
              new GuardSettings(rule.key.kind(), rule.key.number(), target, null, application));
        }
      }
    }
    for (Rule rule : matching) {
      GuardSettings guard = guards.get(rule.guardId());
      if (guard != null) {
        guard.override(rule);
      }
    }
  }

  /** Every guard, those that are turned off included. */
  public Collection<GuardSettings> all() {
    return guards.values();
  }

  /** Whether a rule is about one of this method's guards. */
  public boolean isReachedBy(Rule rule) {
    return guards.containsKey(rule.guardId()) && rule.matches(signature, aliases);
  }

  /** The kinds of guard that are turned on, by their names in settings. */
  public List<String> sections() {
    Set<String> sections = new LinkedHashSet<>();
    for (GuardSettings guard : enabled()) {
      sections.add(guard.kind().key());
    }
    return List.copyOf(sections);
  }

  /** The names by which other methods may share its guards, each with its kind. */
  public List<String> sharedNames() {
    List<String> names = new ArrayList<>();
    for (GuardSettings guard : guards.values()) {
      String name = guard.sharedName();
      if (name != null) {
        names.add(name);
      }
    }
    return names;
  }

  /** The guards that are turned on. */
  public List<GuardSettings> enabled() {
    List<GuardSettings> enabled = new ArrayList<>();
    for (GuardSettings guard : guards.values()) {
      if (guard.isEnabled()) {
        enabled.add(guard);
      }
    }
    return enabled;
  }

  /** The first guard of a kind, if it is turned on. */
  public @Nullable GuardSettings enabled(GuardKind kind) {
    GuardSettings guard = guards.get(kind.key());
    return guard != null && guard.isEnabled() ? guard : null;
  }

  /** Whether the method is only recorded. */
  public boolean onlyObserves() {
    return enabled().size() == (enabled(ObservedKind.KIND) == null ? 0 : 1);
  }

  /** Every kind in the order of a chain, with the guards of that kind that are turned on. */
  public Map<GuardKind, List<Attributes>> byKind() {
    Map<GuardKind, List<Attributes>> byKind = new LinkedHashMap<>();
    for (GuardKind kind : GuardKinds.ALL) {
      byKind.put(kind, new ArrayList<>(0));
    }
    for (GuardSettings guard : enabled()) {
      Objects.requireNonNull(byKind.get(guard.kind())).add(guard);
    }
    return byKind;
  }

  /** Every attribute with its source. */
  public List<Setting> view(String target, long now) {
    List<Setting> view = new ArrayList<>();
    for (GuardSettings guard : guards.values()) {
      view.addAll(guard.view(target, now));
    }
    return view;
  }
}
