package dev.fusebox.dashboard.why;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureStats;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.dashboard.why.Insight.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why calls fail. A target that fails by itself is a root, and is explained once, with the routes
 * and methods that it hurts. Those are explained apart only for the failures that no root accounts
 * for.
 */
final class FailureRules {
  /** As long as a target's recent figures. */
  private static final long RECENT_MILLIS = 10_000;

  private final InstanceSnapshot reading;
  private final Set<String> roots = new HashSet<>();
  private final Map<String, List<FailureStats>> runsByTarget = new HashMap<>();

  /** The failing routes, and then the other failing targets. */
  private final List<TargetStats> failing;

  FailureRules(InstanceSnapshot reading) {
    this.reading = reading;
    for (TargetStats target : reading.targets()) {
      List<FailureStats> all = current(target);
      List<FailureStats> runs = all.stream().filter(run -> !isToldBetter(run, all)).toList();
      if (!runs.isEmpty()) {
        runsByTarget.put(target.name(), runs);
      }
      if (runs.stream().anyMatch(run -> run.dependency() == null)) {
        roots.add(target.name());
      }
    }
    failing =
        reading.targets().stream()
            .filter(target -> runsByTarget.containsKey(target.name()))
            .sorted(Comparator.comparing(target -> target.kind() != TargetKind.ROUTE))
            .toList();
  }

  /** Adds each target's own failures: those that hurt most first, and then dependencies'. */
  void explain(List<Insight> insights) {
    Map<String, Set<String>> hurt = new HashMap<>();
    Map<String, List<FailureStats>> own = new HashMap<>();
    for (TargetStats target : failing) {
      for (FailureStats run : runsOf(target.name())) {
        String root = rootOf(run);
        if (root == null || root.equals(target.name())) {
          own.computeIfAbsent(target.name(), unused -> new ArrayList<>()).add(run);
        } else {
          hurt.computeIfAbsent(root, unused -> new LinkedHashSet<>()).add(target.name());
        }
      }
    }
    List<Insight> found = new ArrayList<>();
    for (boolean dependencies : List.of(true, false)) {
      for (TargetStats target : failing) {
        List<FailureStats> runs = own.get(target.name());
        if (runs != null && isDependency(target) == dependencies) {
          found.add(insight(target, runs, List.copyOf(hurt.getOrDefault(target.name(), Set.of()))));
        }
      }
    }
    found.sort(Comparator.comparingInt(insight -> -insight.affected().size()));
    insights.addAll(found);
  }

  /**
   * Speaks for faults that make nothing fail, and for the failing targets of an older agent, which
   * does not say how calls fail.
   */
  void explainTheRest(List<Insight> insights) {
    Set<String> explained = new HashSet<>();
    insights.forEach(insight -> explained.add(String.valueOf(insight.target())));
    for (TargetStats target : reading.targets()) {
      if (target.recent().injected() > 0 && !roots.contains(target.name())) {
        String sentence = hits(target) + " in the last 10 s.";
        insights.add(new Insight("injected", Severity.INFO, target.name(), null, sentence));
      } else if (failed(target) > 0
          && target.failures().isEmpty()
          && !explained.contains(target.name())) {
        insights.add(new Insight("failing", Severity.WARNING, target.name(), null, share(target)));
      }
    }
  }

  private List<FailureStats> runsOf(@Nullable String target) {
    return runsByTarget.getOrDefault(target, List.of());
  }

  /**
   * The root that a run is blamed on, if that is still failing. A method whose timeout ends before
   * the call beneath it is blamed for a moment, and passes the blame on.
   */
  private @Nullable String rootOf(FailureStats run) {
    return Stream.concat(Stream.of(run), runsOf(run.dependency()).stream())
        .map(FailureStats::dependency)
        .filter(roots::contains)
        .findFirst()
        .orElse(null);
  }

  /**
   * The runs of failures that still matter. One that has been quiet for a while does, as long as
   * nothing has succeeded: a call may take half a minute to fail.
   */
  private List<FailureStats> current(TargetStats target) {
    List<FailureStats> fresh =
        target.failures().stream().filter(run -> age(run.last()) <= RECENT_MILLIS).toList();
    boolean recovered = failed(target) == 0 && target.recent().outcomes().ok() > 0;
    List<FailureStats> runs = fresh.isEmpty() && !recovered ? target.failures() : fresh;
    // What testers do to their own requests says nothing about how or since when others fail.
    List<FailureStats> everybodys = runs.stream().filter(run -> !run.testers()).toList();
    return everybodys.isEmpty() ? runs : everybodys;
  }

  private Insight insight(TargetStats target, List<FailureStats> runs, List<String> affected) {
    FailureStats main = runs.get(0);
    long since = runs.stream().mapToLong(FailureStats::since).min().orElseThrow();
    long last = runs.stream().mapToLong(FailureStats::last).max().orElseThrow();
    List<String> ways = runs.stream().map(FailureRules::describe).distinct().limit(3).toList();
    String said = String.join("; ", ways);
    List<String> sentences = new ArrayList<>();
    sentences.add(Character.toUpperCase(said.charAt(0)) + said.substring(1) + ".");
    sentences.add(
        "That began "
            + Words.elapsed(age(since))
            + " ago"
            + (age(last) > RECENT_MILLIS
                ? ", and was last seen " + Words.elapsed(age(last)) + " ago."
                : "."));
    if (failed(target) > 0) {
      sentences.add(share(target));
    }
    if (target.recent().injected() > 0 && roots.contains(target.name())) {
      sentences.add(hits(target) + ".");
    }
    if (main.testers()) {
      sentences.add("Only testers' requests have met this.");
    }
    if (!affected.isEmpty()) {
      sentences.add("It hurts " + Words.names(affected) + ".");
    }
    List<String> suspects = target.dependencies().stream().filter(roots::contains).toList();
    if (main.dependency() == null && !suspects.isEmpty()) {
      sentences.add("It depends on " + Words.names(suspects) + ", which is failing too.");
    }
    boolean hangs = runs.stream().anyMatch(run -> run.cause().kind() == FailureCause.Kind.HANGING);
    boolean mostly = failed(target) > 0 && failed(target) >= target.recent().outcomes().ok();
    boolean grave =
        !main.testers()
            && suspects.isEmpty()
            && (mostly || (hangs && target.recent().outcomes().ok() == 0));
    return new Insight(
        isDependency(target) ? "dependencyFailing" : "failing",
        grave ? Severity.CRITICAL : Severity.WARNING,
        target.name(),
        null,
        String.join(" ", sentences),
        since,
        affected);
  }

  /** Whether another run has the same kind of failure, and also names the dependency behind it. */
  private static boolean isToldBetter(FailureStats run, List<FailureStats> runs) {
    return run.dependency() == null
        && runs.stream()
            .anyMatch(other -> other.dependency() != null && other.cause().equals(run.cause()));
  }

  private static String describe(FailureStats run) {
    String detail = run.cause().detail();
    String how =
        switch (run.cause().kind()) {
          case STATUS -> "it answers " + detail;
          case TIMEOUT -> "calls time out";
          case HANGING -> "calls hang, with no answer yet";
          case ABANDONED -> "callers give up waiting for its answer";
          case CONNECTION_REFUSED -> "connections are refused";
          case CONNECTION_LOST -> "connections break before the answer comes";
          case UNKNOWN_HOST -> "the host name does not resolve";
          case EXCEPTION -> detail == null ? "calls fail" : "calls fail with " + detail;
          case RESULT -> "it returns results that count as failures";
        };
    return run.dependency() == null ? how : how + " because of " + run.dependency();
  }

  private static String share(TargetStats target) {
    return failed(target)
        + " of "
        + Words.count(target.recent().outcomes().total(), "call")
        + " failed in the last 10 s.";
  }

  private static String hits(TargetStats target) {
    return "An injected fault hit " + Words.count(target.recent().injected(), "attempt");
  }

  private long age(long time) {
    return Math.max(0, reading.now() - time);
  }

  private static long failed(TargetStats target) {
    Outcomes recent = target.recent().outcomes();
    return recent.failed() + recent.timedOut();
  }

  private static boolean isDependency(TargetStats target) {
    return target.kind() != TargetKind.METHOD && target.kind() != TargetKind.ROUTE;
  }
}
