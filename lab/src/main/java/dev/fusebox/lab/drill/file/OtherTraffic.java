package dev.fusebox.lab.drill.file;

import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.load.LoadRequest;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The calls that others make to the targets of a drill file. Such calls could meet the file's
 * faults and fulfil its expectations while its own requests go elsewhere. So the drill listens
 * before it begins, and traces its requests to every target that turns out to be busy.
 */
final class OtherTraffic {
  private static final double LISTENING_SECONDS = 1;
  private static final double LISTENING_AGAIN_SECONDS = 3;
  private static final double FASTEST_TRACING = 20;

  /** Other traffic is not steady, so it is taken to be this much more than was heard. */
  private static final double MARGIN = 1.25;

  /** Calls a second, for each pattern that has any. */
  private final Map<String, Double> rates = new LinkedHashMap<>();

  /**
   * Listens, and traces the requests if need be.
   *
   * @throws CouldNotRun if the file's requests are not seen to reach a target that others call
   */
  OtherTraffic(PhaseRunner stage, List<PlannedPhase> phases, Duration timeout) {
    List<PlannedPhase> sending = phases.stream().filter(PlannedPhase::sends).toList();
    List<String> patterns =
        sending.stream().flatMap(p -> Stream.concat(judged(p), faulted(p))).distinct().toList();
    if (!patterns.isEmpty()) {
      listen(stage, patterns);
    }
    Map<List<LoadRequest>, Span> traces = new HashMap<>();
    rates.forEach(
        (pattern, rate) -> {
          stage
              .findings()
              .describe("Others call " + pattern + " too, at about " + Amounts.rate(rate) + ".");
          boolean reachedUnderFault = false;
          for (PlannedPhase phase : sending) {
            boolean judged = judged(phase).anyMatch(pattern::equals);
            if (judged || faulted(phase).anyMatch(pattern::equals)) {
              Span span =
                  traces.computeIfAbsent(phase.requests(), r -> trace(stage, phase, timeout));
              require(!judged || span.traced(pattern) > 0, pattern);
              reachedUnderFault |= span.traced(pattern) > 0;
            }
          }
          require(reachedUnderFault, pattern);
        });
  }

  /** The most calls a second that are taken to be others'. */
  double rateAt(String pattern) {
    return MARGIN * rates.getOrDefault(pattern, 0.0);
  }

  private void listen(PhaseRunner stage, List<String> patterns) {
    // A method with no guard is counted only while a fault names it.
    Sample known = stage.settle();
    stage.prepare(
        patterns.stream()
            .filter(p -> TargetKind.of(p) == TargetKind.METHOD && known.names(p).isEmpty())
            .flatMap(p -> stage.trace(p).stream())
            .toList());
    Span first = stage.listen(LISTENING_SECONDS);
    Span heard =
        patterns.stream().anyMatch(p -> calls(first, p) == 0 && wasCalledLately(first.last(), p))
            ? first.then(stage.listen(LISTENING_AGAIN_SECONDS))
            : first;
    for (String pattern : patterns) {
      if (calls(heard, pattern) > 0) {
        rates.put(pattern, calls(heard, pattern) / heard.seconds());
      }
    }
  }

  /** With the calls that a guard on the way is refusing for now, as an open breaker does. */
  private static long calls(Span span, String pattern) {
    List<String> names = span.last().names(pattern);
    List<String> callers =
        span.last()
            .targets()
            .filter(target -> !Collections.disjoint(target.dependencies(), names))
            .map(TargetStats::name)
            .distinct()
            .toList();
    return span.counts(names).calls() + span.counts(callers).outcomes().refused();
  }

  private static boolean wasCalledLately(Sample sample, String pattern) {
    List<String> names = sample.names(pattern);
    return sample.targets().anyMatch(t -> names.contains(t.name()) && t.recent().rate() > 0);
  }

  /** Sends each of a phase's requests at least once. */
  private Span trace(PhaseRunner stage, PlannedPhase plan, Duration timeout) {
    List<LoadRequest> each =
        plan.requests().stream()
            .map(r -> new LoadRequest(r.name(), r.method(), r.urls(), r.headers(), r.body(), 1))
            .toList();
    double rate = Math.min(plan.rate(), FASTEST_TRACING);
    DrillPhase phase =
        new DrillPhase("tracing", Math.max(1, (each.size() + 1) / rate))
            .offering(each, rate, timeout)
            .mayFallBehind();
    rates.keySet().forEach(pattern -> phase.under(stage.trace(pattern)));
    return stage.runAndSettle(phase).whole();
  }

  private static void require(boolean reached, String pattern) {
    if (!reached) {
      throw CouldNotRun.notReached(pattern);
    }
  }

  private static Stream<String> judged(PlannedPhase phase) {
    return Stream.concat(phase.expectations().stream(), phase.until().stream())
        .map(Expectation::target)
        .filter(Objects::nonNull);
  }

  private static Stream<String> faulted(PlannedPhase phase) {
    return phase.conditions().stream()
        .filter(Condition.Injected.class::isInstance)
        .map(condition -> ((Condition.Injected) condition).spec().target());
  }
}
