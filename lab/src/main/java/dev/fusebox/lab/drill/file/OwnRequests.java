package dev.fusebox.lab.drill.file;

import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.load.LoadRequest;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Makes sure that a drill file judges its own requests. Others' calls could meet its faults and
 * fulfil its expectations while its own requests go elsewhere. So it first sends each request once.
 * If the agents follow them, it keeps them apart. If not, nobody else may call its targets.
 */
final class OwnRequests {
  private static final double LISTENING_SECONDS = 1;
  private static final double LISTENING_TO_BUSY_SECONDS = 4;

  private final PhaseRunner stage;
  private final Sample start;

  /**
   * Finds out whether the requests can be kept apart, and leaves the drill so.
   *
   * @throws CouldNotRun if they cannot, and others call one of the file's targets
   */
  OwnRequests(PhaseRunner stage, List<PlannedPhase> phases, Duration timeout) {
    this.stage = stage;
    List<PlannedPhase> sending = phases.stream().filter(PlannedPhase::sends).toList();
    List<String> patterns = sending.stream().flatMap(OwnRequests::targets).distinct().toList();
    if (!patterns.isEmpty()) {
      stage.keepApart();
    }
    this.start = stage.settle();
    if (patterns.isEmpty()) {
      return;
    }
    List<Condition> observed = observeUnguarded(sending);
    Span traced = stage.isApart() ? trace(sending, observed, timeout) : Span.between(start, start);
    boolean followed = stage.isApart() && !traced.called().isEmpty();
    List<String> missed = missedIn(traced, patterns);
    if (!missed.isEmpty()) {
      // One call from elsewhere may have come by chance. The drill's own would come again.
      missed = missedIn(trace(sending, observed, timeout), missed);
    }
    // A phase that sends nothing judges everybody's guards, which the others must then act on too.
    boolean watches = phases.stream().anyMatch(p -> !p.sends() && targets(p).findAny().isPresent());
    if (followed && missed.isEmpty() && !watches) {
      return;
    }
    stage.prepare(observed);
    List<String> busy = listen(patterns);
    if (busy.isEmpty()) {
      stage.share();
    } else if (!followed || !busy.containsAll(missed)) {
      throw CouldNotRun.notReached(busy.get(0));
    }
  }

  /** Ends the drill if, by now, only others have called one of a phase's targets. */
  void requireReached(PlannedPhase phase, Span played) {
    Span soFar = Span.between(start, played.last());
    if (phase.sends() && stage.isApart()) {
      targets(phase)
          .filter(pattern -> onlyOthersCall(soFar, pattern))
          .findFirst()
          .ifPresent(
              pattern -> {
                throw CouldNotRun.notReached(pattern);
              });
    }
  }

  private static List<String> missedIn(Span span, List<String> patterns) {
    return patterns.stream().filter(pattern -> onlyOthersCall(span, pattern)).toList();
  }

  private static boolean onlyOthersCall(Span span, String pattern) {
    List<String> names = span.last().names(pattern);
    return span.counts(names).calls() + span.counts(names).injected() == 0
        && span.everybody().counts(names).calls() > 0;
  }

  /** A method with no guard has no counts until a fault names it, and they are needed sooner. */
  private List<Condition> observeUnguarded(List<PlannedPhase> sending) {
    return sending.stream()
        .flatMap(OwnRequests::faulted)
        .distinct()
        .filter(
            pattern ->
                TargetKind.of(pattern) == TargetKind.METHOD && start.names(pattern).isEmpty())
        .<Condition>map(Condition.Observed::new)
        .toList();
  }

  /** Sends each request of the phases that name a target, once. */
  private Span trace(List<PlannedPhase> sending, List<Condition> observed, Duration timeout) {
    List<PlannedPhase> naming =
        sending.stream().filter(p -> targets(p).findAny().isPresent()).toList();
    List<LoadRequest> requests =
        naming.stream().flatMap(phase -> phase.requests().stream()).toList();
    return stage
        .runAndSettle(
            DrillPhase.eachOnce("tracing", requests, naming.get(0).rate(), timeout).under(observed))
        .whole();
  }

  /** The patterns that are called while the drill sends nothing. */
  private List<String> listen(List<String> patterns) {
    Span heard =
        stage.listen(
            patterns.stream().anyMatch(this::wasBusyAtStart)
                ? LISTENING_TO_BUSY_SECONDS
                : LISTENING_SECONDS);
    return patterns.stream().filter(pattern -> calls(heard, pattern) > 0).toList();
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

  private boolean wasBusyAtStart(String pattern) {
    List<String> names = start.names(pattern);
    return start
        .everybody()
        .targets()
        .anyMatch(t -> names.contains(t.name()) && t.recent().rate() > 0);
  }

  private static Stream<String> targets(PlannedPhase phase) {
    Stream<String> judged =
        Stream.concat(phase.expectations().stream(), phase.until().stream())
            .map(Expectation::target)
            .filter(Objects::nonNull);
    return Stream.concat(judged, faulted(phase));
  }

  private static Stream<String> faulted(PlannedPhase phase) {
    return phase.conditions().stream()
        .filter(Condition.Injected.class::isInstance)
        .map(condition -> ((Condition.Injected) condition).spec().target());
  }
}
