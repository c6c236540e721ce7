package dev.fusebox.agent.engine;

import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.Resolution;
import dev.fusebox.agent.weave.Resolutions;
import dev.fusebox.control.Event;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.core.guard.timeout.TimeoutKind;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.settings.NameClaims;
import dev.fusebox.core.settings.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts settings in force on woven methods, and decides what becomes of one whose settings cannot
 * work. {@link WovenMethods} calls it under its lock.
 */
final class Configurer {
  private final EventLog events;
  private final boolean strict;
  private final Runnable onTimeout;
  private final Set<String> namesMet = new HashSet<>();
  private NameClaims claims = new NameClaims();

  /**
   * Starts with no named guards.
   *
   * @param strict whether a method with an unusable annotation throws, or runs unguarded
   * @param onTimeout is told whenever a timeout is put in force
   */
  Configurer(EventLog events, boolean strict, Runnable onTimeout) {
    this.events = events;
    this.strict = strict;
    this.onTimeout = onTimeout;
  }

  /** Configures methods again. They must include all that have a named guard. */
  void configureAgain(List<WovenMethod> methods, Resolutions resolutions) {
    claims = new NameClaims();
    namesMet.clear();
    for (WovenMethod method : methods) {
      configure(method, resolutions);
    }
  }

  /** Whether a configured method has a guard of one of these names, turned on or not. */
  boolean hasMet(Set<String> names) {
    return !Collections.disjoint(namesMet, names);
  }

  static List<Candidate> candidates(List<WovenMethod> methods) {
    List<Candidate> candidates = new ArrayList<>();
    for (WovenMethod method : methods) {
      candidates.add(method.candidate);
    }
    return candidates;
  }

  /** Refuses rules that would make a method unusable in a way that it is not now. */
  static void check(List<Candidate> methods, List<Rule> current, List<Rule> next) {
    Map<Candidate, Resolution> now = Resolutions.ofAll(methods, current);
    Resolutions.ofAll(methods, next)
        .forEach(
            (method, then) -> {
              String known = Objects.requireNonNull(now.get(method)).problem();
              if (then.problem() != null && !then.problem().equals(known)) {
                throw new IllegalArgumentException(method.name() + ": " + then.problem());
              }
            });
  }

  /**
   * Puts a resolution in force. If it is unusable, a method that has run keeps the settings that it
   * had, and a new one gets its annotations alone, unless they are what is unusable.
   */
  void configure(WovenMethod method, Resolutions resolutions) {
    Candidate candidate = method.candidate;
    Resolution resolution = resolutions.underRules(candidate, claims);
    Problem problem = null;
    if (!method.configure(resolution)) {
      Resolution own = resolutions.underAnnotations(candidate, claims);
      problem =
          own.problem() == null
              ? problem(Problem.Kind.CONFIG, candidate, resolution)
              : problem(Problem.Kind.ANNOTATION, candidate, own);
      String failure = failureOf(problem);
      if (!method.isConfigured() && !method.configure(own) && failure != null) {
        method.site.failEveryCall(failure);
      }
      if (!problem.equals(method.problem)) {
        announce(problem);
      }
    } else if (TimeoutKind.enforcedNanos(resolution.settings().enabled(TimeoutKind.KIND)) > 0) {
      onTimeout.run();
    }
    method.problem = problem;
    namesMet.addAll(method.settings.sharedNames());
  }

  /** The message that a method throws for an unusable annotation; null if it runs unguarded. */
  @Nullable String failureOf(Problem problem) {
    return strict ? problem.subject() + ": " + problem.message() : null;
  }

  /** Why an annotated native method is unusable. */
  Problem problemOfNative(Candidate candidate, Resolutions resolutions) {
    return problem(
        Problem.Kind.ANNOTATION, candidate, resolutions.underAnnotations(candidate, claims));
  }

  private static Problem problem(Problem.Kind kind, Candidate candidate, Resolution resolution) {
    return new Problem(kind, candidate.name(), Objects.requireNonNull(resolution.problem()));
  }

  void announce(Problem problem) {
    events.add(problem.subject(), Event.Type.PROBLEM, problem.message());
  }
}
