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
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Why calls fail. A failing dependency is a root, and is explained once, with the routes and
 * methods that it hurts. Those are explained apart only for the failures that no root accounts for.
 */
final class FailureRules {
  /** As long as a target's recent figures. */
  private static final long RECENT_MILLIS = 10_000;

  private final InstanceSnapshot reading;
  private final List<TargetStats> roots = new ArrayList<>();
  private final Set<String> rootNames = new HashSet<>();

  FailureRules(InstanceSnapshot reading) {
    this.reading = reading;
    for (TargetStats target : reading.targets()) {
      if (isDependency(target) && !current(target).isEmpty()) {
        roots.add(target);
        rootNames.add(target.name());
      }
    }
  }

  /** Adds the roots, those that hurt most first, and then the failures that have no root. */
  void explain(List<Insight> insights) {
    Map<String, List<String>> hurt = new HashMap<>();
    List<Insight> rootless = new ArrayList<>();
    for (TargetKind kind : List.of(TargetKind.ROUTE, TargetKind.METHOD)) {
      for (TargetStats target : reading.targets()) {
        List<FailureStats> own = new ArrayList<>();
        for (FailureStats run : target.kind() == kind ? current(target) : List.<FailureStats>of()) {
          if (run.dependency() != null && rootNames.contains(run.dependency())) {
            hurt.computeIfAbsent(run.dependency(), unused -> new ArrayList<>()).add(target.name());
          } else {
            own.add(run);
          }
        }
        if (!own.isEmpty()) {
          rootless.add(insight("failing", target, own, List.of()));
        }
      }
    }
    roots.stream()
        .map(
            root ->
                insight(
                    "dependencyFailing",
                    root,
                    current(root),
                    hurt.getOrDefault(root.name(), List.of()).stream().distinct().toList()))
        .sorted(Comparator.comparingInt(insight -> -insight.affected().size()))
        .forEach(insights::add);
    insights.addAll(rootless);
  }

  /** Speaks for the failing targets of an older agent, which does not say how calls fail. */
  void explainTheRest(List<Insight> insights) {
    Set<String> explained = new HashSet<>();
    insights.forEach(insight -> explained.add(String.valueOf(insight.target())));
    for (TargetStats target : reading.targets()) {
      if (failed(target) > 0 && target.failures().isEmpty() && !explained.contains(target.name())) {
        insights.add(new Insight("failing", Severity.WARNING, target.name(), null, share(target)));
      }
    }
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

  private Insight insight(
      String kind, TargetStats target, List<FailureStats> runs, List<String> affected) {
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
    if (main.testers()) {
      sentences.add("Only testers' requests have met this.");
    }
    if (!affected.isEmpty()) {
      sentences.add("It hurts " + Words.names(affected) + ".");
    }
    List<String> suspects = target.dependencies().stream().filter(rootNames::contains).toList();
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
        kind,
        grave ? Severity.CRITICAL : Severity.WARNING,
        target.name(),
        null,
        String.join(" ", sentences),
        since,
        affected);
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
