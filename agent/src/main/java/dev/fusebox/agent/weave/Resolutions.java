package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.settings.NameClaims;
import dev.fusebox.core.settings.Rule;
import dev.fusebox.core.settings.SharedRules;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Methods that are resolved together, so that the guards that they share by name agree. Making one
 * reads class files through the application's loaders; using it reads none, so it may be used under
 * a lock.
 */
public final class Resolutions {
  private final SharedRules shared;
  private final Map<Candidate, Resolution> underRules = new HashMap<>();
  private final Map<Candidate, Resolution> underAnnotations = new HashMap<>();

  /**
   * Resolves methods.
   *
   * @param known the rules that reach named guards through other methods
   * @param defining the types around a class that is being defined, by its loader
   */
  public Resolutions(
      Collection<Candidate> methods,
      List<Rule> rules,
      SharedRules known,
      Map<Hierarchy, Descriptions> defining) {
    Map<Candidate, MethodSettings> all = new LinkedHashMap<>();
    for (Candidate method : methods) {
      all.put(method, method.settings(rules));
    }
    shared = known.with(all.values());
    Map<Hierarchy, Descriptions> described = new HashMap<>(defining);
    for (Map.Entry<Candidate, MethodSettings> entry : all.entrySet()) {
      Candidate method = entry.getKey();
      Descriptions types = described.computeIfAbsent(method.hierarchy, Descriptions::new);
      Resolution resolution = resolve(method, entry.getValue(), types);
      underRules.put(method, resolution);
      boolean mayFail =
          resolution.problem() != null || !resolution.settings().sharedNames().isEmpty();
      if (mayFail && !rules.isEmpty()) {
        underAnnotations.put(method, resolve(method, method.settings(List.of()), types));
      }
    }
  }

  /** Resolves these methods as if no other method were woven. */
  public static Map<Candidate, Resolution> ofAll(Collection<Candidate> methods, List<Rule> rules) {
    Resolutions resolutions = new Resolutions(methods, rules, SharedRules.NONE, Map.of());
    NameClaims claims = new NameClaims();
    Map<Candidate, Resolution> resolved = new LinkedHashMap<>();
    for (Candidate method : methods) {
      resolved.put(method, resolutions.underRules(method, claims));
    }
    return resolved;
  }

  private Resolution resolve(Candidate method, MethodSettings settings, Descriptions types) {
    shared.applyTo(settings);
    return Resolution.of(method, settings, types);
  }

  /** The known rules of named guards, with any that these methods bring. */
  public SharedRules shared() {
    return shared;
  }

  /** A method's resolution, once it has claimed the names of its guards. */
  public Resolution underRules(Candidate method, NameClaims claims) {
    return Objects.requireNonNull(underRules.get(method)).claim(method, claims);
  }

  /** The same for its annotations alone, if {@link #underRules} is unusable. */
  public Resolution underAnnotations(Candidate method, NameClaims claims) {
    Resolution own = underAnnotations.get(method);
    return own == null ? underRules(method, claims) : own.claim(method, claims);
  }
}
