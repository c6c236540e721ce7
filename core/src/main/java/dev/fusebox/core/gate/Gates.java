package dev.fusebox.core.gate;

import dev.fusebox.control.Setting;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.guard.timeout.TimeoutKind;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.kind.GuardStore;
import dev.fusebox.core.settings.ConfigExport;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.settings.NameClaims;
import dev.fusebox.core.settings.Rule;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The gates of all routes and dependencies. A target gets its gate when it appears, and again when
 * the rules change. Finding one takes no lock.
 */
public final class Gates implements Targets.Listener {
  /** Beyond this many, targets that have no row share one gate for each set of patterns. */
  private static final int MAX_UNLISTED = 1_000;

  private final GuardStore store;
  private final MethodAccess.Anchor anchor;
  private final Runnable onTimeout;

  private final Set<Target> known = new LinkedHashSet<>();
  private final Map<Target, Gate> listed = new ConcurrentHashMap<>();
  private final Map<String, Gate> unlisted = new ConcurrentHashMap<>();
  private final Map<Target, Problem> problems = new ConcurrentHashMap<>();
  private NameClaims claims = new NameClaims();
  private volatile @Nullable GateRules rules;

  /**
   * Starts with no rules.
   *
   * @param onTimeout is told whenever a timeout is put in force
   */
  public Gates(GuardStore store, MethodAccess.Anchor anchor, Runnable onTimeout) {
    this.store = store;
    this.anchor = anchor;
    this.onTimeout = onTimeout;
  }

  /** Whether no rule names any route or dependency. */
  public boolean isEmpty() {
    return rules == null;
  }

  /** The gate of a route or a dependency; null if it has no guards. */
  public @Nullable Gate of(Target target) {
    if (rules == null) {
      return null;
    }
    return target.hasRow() ? listed.get(target) : ofUnlisted(target.name());
  }

  /**
   * The gate of a route or a dependency that has no row, or none yet. A scanner can ask for any
   * path, so all such routes that the same patterns match share a gate.
   */
  public @Nullable Gate ofUnlisted(String name) {
    GateRules current = rules;
    if (current == null) {
      return null;
    }
    List<TargetPattern> matching = new ArrayList<>(0);
    for (TargetPattern pattern : current.patterns()) {
      if (pattern.matches(name)) {
        matching.add(pattern);
      }
    }
    if (matching.isEmpty()) {
      return null;
    }
    String ofHost = TargetKind.of(name).host(name) + " " + matching;
    Gate gate = unlisted.get(ofHost);
    if (gate != null) {
      return gate;
    }
    boolean apart = TargetKind.of(name).isDependency() && unlisted.size() < MAX_UNLISTED;
    String key = apart ? ofHost : matching.toString();
    gate = unlisted.get(key);
    return gate != null ? gate : addUnlisted(key, name);
  }

  private synchronized @Nullable Gate addUnlisted(String key, String name) {
    Gate gate = unlisted.get(key);
    if (gate == null) {
      gate = configure(Targets.unlisted(name), null);
      if (gate != null) {
        unlisted.put(key, gate);
      }
    }
    return gate;
  }

  @Override
  public synchronized void changed(Target target) {
    TargetKind kind = target.kind();
    if (kind == TargetKind.ROUTE || kind.isDependency()) {
      known.add(target);
      if (rules != null) {
        configureListed(target);
      }
    }
  }

  /** The settings that each pattern and each known target would have under some rules. */
  public synchronized List<MethodSettings> settingsUnder(List<Rule> rules) {
    GateRules next = new GateRules(rules);
    List<MethodSettings> all = next.ofPatterns();
    known.forEach(target -> all.add(next.settings(target.name(), target.aliases())));
    return all;
  }

  /** Refuses rules that cannot work. */
  public synchronized void check(List<Rule> next) {
    // A target that came after its rules, and does not fit them, must not block other changes.
    List<Target> usable = new ArrayList<>(known);
    usable.removeAll(problems.keySet());
    new GateRules(next).check(usable);
  }

  /** Puts rules in force. Guards keep their state, and calls in flight end as they began. */
  public synchronized void setRules(List<Rule> all) {
    GateRules next = new GateRules(all);
    if (next.rules().equals(current().rules())) {
      return;
    }
    rules = next.rules().isEmpty() ? null : next;
    claims = new NameClaims();
    for (Target target : known) {
      configureListed(target);
    }
    unlisted.values().forEach(Gate::close);
    unlisted.clear();
  }

  private GateRules current() {
    return Objects.requireNonNullElse(rules, GateRules.NONE);
  }

  private void configureListed(Target target) {
    Gate gate = configure(target, listed.get(target));
    target.guards(gate == null ? GuardView.NONE : gate.chain());
    if (gate == null) {
      listed.remove(target);
    } else {
      listed.put(target, gate);
    }
  }

  private @Nullable Gate configure(Target target, @Nullable Gate before) {
    MethodSettings settings = current().settings(target.name(), target.aliases());
    try {
      GateRules.check(target.name(), settings, claims, target.hasRow());
      problems.remove(target);
    } catch (IllegalArgumentException unusable) {
      if (target.hasRow()) {
        String message = unusable.getMessage() + "; until then it has no guards";
        problems.put(target, new Problem(Problem.Kind.CONFIG, target.name(), message));
      }
      settings = GateRules.NONE.settings(target.name(), List.of());
    }
    if (settings.enabled().isEmpty()) {
      if (before != null) {
        before.close();
      }
      return null;
    }
    if (TimeoutKind.enforcedNanos(settings.enabled(TimeoutKind.KIND)) > 0) {
      onTimeout.run();
    }
    MethodAccess access = before != null ? before.access : new MethodAccess(target.name(), anchor);
    access.clearProblems();
    return new Gate(target, access, settings, store);
  }

  /** The guards in force on the matching targets. */
  public List<Chain> chains(TargetPattern pattern) {
    List<Chain> chains = new ArrayList<>();
    listed.forEach(
        (target, gate) -> {
          if (pattern.matches(target.name(), target.aliases())) {
            chains.add(gate.chain());
          }
        });
    return chains;
  }

  /** The settings of the matching targets, and of each matching pattern that has no target yet. */
  public synchronized List<Setting> settings(TargetPattern wanted, long now) {
    List<Setting> view = new ArrayList<>();
    names()
        .forEach(
            (name, aliases) -> {
              if (wanted.matches(name, aliases)) {
                view.addAll(current().settings(name, aliases).view(name, now));
              }
            });
    return view;
  }

  /** The routes and dependencies that an exported file must treat as the rules do. */
  public synchronized List<ConfigExport.Method> forExport() {
    List<ConfigExport.Method> all = new ArrayList<>();
    names()
        .forEach(
            (name, aliases) ->
                all.add(
                    new ConfigExport.Method(
                        name, name, rules -> GateRules.unshared(name, aliases, rules))));
    return all;
  }

  /** Each known target with its aliases, and each pattern that matches none of them. */
  private Map<String, List<String>> names() {
    Map<String, List<String>> names = new LinkedHashMap<>();
    known.forEach(target -> names.put(target.name(), target.aliases()));
    for (TargetPattern pattern : current().patterns()) {
      if (known.stream().noneMatch(target -> pattern.matches(target.name(), target.aliases()))) {
        names.put(pattern.toString(), List.of());
      }
    }
    return names;
  }

  /**
   * The targets that appeared after their rules were accepted, and cannot take them, and what hooks
   * have listed.
   */
  public List<Problem> problems() {
    List<Problem> all = new ArrayList<>(problems.values());
    listed.forEach(
        (target, gate) ->
            gate.access
                .problems()
                .forEach(
                    message -> all.add(new Problem(Problem.Kind.CONFIG, target.name(), message))));
    return all;
  }
}
