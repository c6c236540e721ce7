package dev.fusebox.agent.weave;

import dev.fusebox.agent.pipeline.Links;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.NameClaims;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * A method's effective settings, and either their links or why they cannot work.
 *
 * @param lacksClass whether the problem is only that a class file could not be found
 */
public record Resolution(
    MethodSettings settings, @Nullable Links links, @Nullable String problem, boolean lacksClass) {

  static Resolution of(Candidate method, MethodSettings settings, Descriptions types) {
    try {
      return new Resolution(settings, new Linker(method, settings, types).link(), null, false);
    } catch (IllegalArgumentException e) {
      return new Resolution(settings, null, e.getMessage(), false);
    } catch (TypePool.Resolution.NoSuchTypeException e) {
      String problem = "it cannot be checked without the class " + e.getName() + "; add its jar";
      return new Resolution(settings, null, problem, true);
    }
  }

  /** Claims the names of its guards, and is unusable if another method gave one other settings. */
  Resolution claim(Candidate method, NameClaims claims) {
    if (problem != null) {
      return this;
    }
    for (GuardSettings guard : settings.enabled()) {
      try {
        claims.claim(method.hierarchy, method.name(), guard);
      } catch (IllegalArgumentException e) {
        return new Resolution(settings, null, guard.describe() + " " + e.getMessage(), false);
      }
    }
    return this;
  }
}
