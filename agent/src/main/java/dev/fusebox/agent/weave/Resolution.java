package dev.fusebox.agent.weave;

import dev.fusebox.agent.pipeline.Links;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.NamedGuards;
import dev.fusebox.agent.settings.Rule;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * A method's effective settings, and either their links or why they cannot work.
 *
 * @param lacksClass whether the problem is only that a class file could not be found
 */
public record Resolution(
    MethodSettings settings, @Nullable Links links, @Nullable String problem, boolean lacksClass) {

  /** Resolves one method among those that the names already know. */
  public static Resolution of(
      Candidate method, MethodSettings settings, NamedGuards names, Descriptions types) {
    try {
      names.apply(settings);
      return new Resolution(settings, new Linker(method, settings, types).link(names), null, false);
    } catch (IllegalArgumentException e) {
      return new Resolution(settings, null, e.getMessage(), false);
    } catch (TypePool.Resolution.NoSuchTypeException e) {
      String problem = "it cannot be checked without the class " + e.getName() + "; add its jar";
      return new Resolution(settings, null, problem, true);
    }
  }

  /** Resolves methods together, so that the guards that they share by name agree. */
  public static Map<Candidate, Resolution> ofAll(
      Collection<Candidate> methods, List<Rule> rules, NamedGuards names) {
    Map<Candidate, MethodSettings> settings = new LinkedHashMap<>();
    for (Candidate method : methods) {
      settings.put(method, method.settings(rules));
      names.collect(settings.get(method));
    }
    Map<Hierarchy, Descriptions> types = new HashMap<>();
    Map<Candidate, Resolution> resolved = new LinkedHashMap<>();
    for (Map.Entry<Candidate, MethodSettings> entry : settings.entrySet()) {
      Candidate method = entry.getKey();
      Descriptions shared = types.computeIfAbsent(method.hierarchy, Descriptions::new);
      resolved.put(method, of(method, entry.getValue(), names, shared));
    }
    return resolved;
  }
}
