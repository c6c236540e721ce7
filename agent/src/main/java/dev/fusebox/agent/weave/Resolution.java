package dev.fusebox.agent.weave;

import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.settings.GuardSettings;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.settings.NameClaims;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking a method's effective settings: either the members that they refer to, or
 * the reason why they cannot work.
 *
 * @param lacksClass whether the problem is only that a class file could not be found
 * @param warning why a guard of a usable method will not do all that it says
 */
public record Resolution(
    MethodSettings settings,
    @Nullable MemberRefs links,
    @Nullable String problem,
    boolean lacksClass,
    @Nullable String warning) {

  static Resolution of(Candidate method, MethodSettings settings, Descriptions types) {
    try {
      Linker linker = new Linker(method, settings, types);
      MemberRefs links = linker.link();
      return new Resolution(settings, links, null, false, linker.warning());
    } catch (IllegalArgumentException e) {
      return new Resolution(settings, null, e.getMessage(), false, null);
    } catch (TypeNotPresentException e) {
      String problem = "it cannot be checked without the class " + e.typeName() + "; add its jar";
      return new Resolution(settings, null, problem, true, null);
    }
  }

  /** Claims the names of its guards, and is unusable if another method gave one other settings. */
  Resolution claim(Candidate method, NameClaims claims) {
    if (problem != null) {
      return this;
    }
    for (GuardSettings guard : settings.enabled()) {
      try {
        claims.claim(method.name(), guard);
      } catch (IllegalArgumentException e) {
        return new Resolution(settings, null, guard.describe() + " " + e.getMessage(), false, null);
      }
    }
    return this;
  }
}
