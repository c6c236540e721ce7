package dev.fusebox.agent.settings;

import dev.fusebox.control.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The guards of one method: its annotations, with the matching rules laid over them. */
public final class MethodSettings {
  private final String signature;
  private final List<String> aliases;
  private final Map<String, GuardSettings> guards = new TreeMap<>();

  /** Resolves the settings of a method that has no aliases. */
  public MethodSettings(String signature, List<Declaration> declared, List<Rule> rules) {
    this(signature, List.of(), declared, rules);
  }

  /**
   * Resolves a method's settings.
   *
   * @param signature its name as a target, with its parameter types
   * @param aliases the other signatures by which a rule may name it
   */
  public MethodSettings(
      String signature, List<String> aliases, List<Declaration> declared, List<Rule> rules) {
    this.signature = signature;
    this.aliases = aliases;
    int limits = 0;
    for (Declaration declaration : declared) {
      int number = declaration.section() == Section.RATE_LIMITED ? ++limits : 1;
      GuardSettings guard = new GuardSettings(declaration.section(), number, declaration);
      guards.put(guard.id(), guard);
    }
    List<Rule> matching = new ArrayList<>();
    for (Rule rule : rules) {
      if (rule.pattern.matches(signature, aliases)) {
        matching.add(rule);
        if (rule.addsGuard() && !guards.containsKey(rule.guardId())) {
          guards.put(
              rule.guardId(), new GuardSettings(rule.key.section(), rule.key.number(), null));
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
    return guards.containsKey(rule.guardId()) && rule.pattern.matches(signature, aliases);
  }

  /** The kinds of guard that are turned on, by their names in settings. */
  public List<String> sections() {
    Set<String> sections = new LinkedHashSet<>();
    for (GuardSettings guard : enabled()) {
      sections.add(guard.section().key());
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
      if (guard.flag("enabled")) {
        enabled.add(guard);
      }
    }
    return enabled;
  }

  /** The first guard of a kind, if it is turned on. */
  public @Nullable GuardSettings enabled(Section section) {
    GuardSettings guard = guards.get(section.key());
    return guard != null && guard.flag("enabled") ? guard : null;
  }

  /** Whether the method is only recorded. */
  public boolean onlyObserves() {
    return enabled().size() == (enabled(Section.OBSERVED) == null ? 0 : 1);
  }

  /** The timeout that is enforced; 0 for none. */
  public long timeoutNanos() {
    GuardSettings timeout = enabled(Section.TIMEOUT);
    return timeout == null || timeout.flag("observeOnly") ? 0 : timeout.nanos("value");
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
