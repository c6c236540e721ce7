package dev.fusebox.lab.audit;

import static java.util.Objects.requireNonNull;

import dev.fusebox.control.TracedCall;
import dev.fusebox.lab.audit.judge.Baseline;
import dev.fusebox.lab.audit.judge.CallPoint;
import dev.fusebox.lab.audit.judge.Evidence;
import dev.fusebox.lab.audit.judge.Experiment;
import dev.fusebox.lab.audit.judge.Observation;
import dev.fusebox.lab.audit.judge.Rules;
import dev.fusebox.lab.audit.judge.Run;
import dev.fusebox.lab.audit.judge.Symptom;
import dev.fusebox.lab.audit.result.FindingKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Audits one request: finds its calls, and decides which experiments to make and to repeat. */
final class RequestAudit {
  private static final int MAX_POINTS = 50;

  /** A finding must show in two runs. A third decides if the first two disagree. */
  private static final int MAX_RUNS = 3;

  private static final long BASELINE_TURN_MILLIS = 200;

  private final AuditedService service;
  private final Ledger ledger;
  private final Evidence evidence;
  private final List<Run> runs = new ArrayList<>();
  private final List<CallPoint> points = new ArrayList<>();
  private final Set<String> sharedBreakers = new TreeSet<>();
  private @Nullable Experimenter experimenter;

  RequestAudit(AuditedService service, Ledger ledger) {
    this.service = service;
    this.ledger = ledger;
    this.evidence = new Evidence(ledger.request, service.patience, service.slowest);
  }

  /** Runs a part of this audit. If the request is given up, only its own audit ends. */
  void unlessGivenUp(Runnable part) {
    try {
      if (!ledger.isGivenUp()) {
        part.run();
      }
    } catch (Ledger.GivenUp expected) {
      // The ledger has the reason.
    }
  }

  /** Sends the request with no fault. No request is disturbed until all have been. */
  void findBaseline() {
    service.turns.take(BASELINE_TURN_MILLIS, this::firstRuns);
  }

  /** Finds the calls that the answer waits for. */
  void findAwaitedCalls() {
    List<Run> steady = runs.subList(1, 3);
    List<CallPoint> all = CallPoint.in(steady.get(0), steady.get(1));
    steady.get(1).calls().forEach(call -> ledger.called(call.target()));
    noteLeftOut(all);
    Set<String> awaited = new HashSet<>();
    experimenter =
        new Experimenter(service, ledger, evidence, new Baseline(steady, awaited), sharedBreakers);
    for (CallPoint point : all.subList(0, Math.min(all.size(), MAX_POINTS))) {
      boolean waits =
          point.position() == CallPoint.Position.FIRST
              ? experimenter.waitsFor(point)
              : awaited.contains(point.signature());
      if (waits) {
        awaited.add(point.signature());
        points.add(point);
      }
    }
  }

  /** The first run warms the code, fills caches, and shows which addresses are the fleet's own. */
  private List<Run> firstRuns() {
    try (Session session = new Session(service, ledger)) {
      while (runs.size() < 3) {
        Run run = session.cleanAndSettled();
        if (run.failed() && runs.isEmpty()) {
          throw ledger.cannotAudit("It fails with no fault: " + run.outcome() + ".");
        }
        if (run.failed()) {
          throw ledger.cannotAudit(
              "It fails with no fault when it is sent again: "
                  + run.outcome()
                  + ". If it must differ each time, put {{uuid}} or {{n}} in it.");
        }
        if (run.trace().requests() == 0) {
          throw ledger.cannotAudit(
              "It reaches no agent. Check the URL and the chosen agents, that proxies let the"
                  + " header Fusebox-Audit through, and that 'fusebox status' does not list the"
                  + " server as not hooked.");
        }
        runs.add(run);
      }
      sharedBreakers.addAll(service.breakers.passedBy(session.header));
    }
    return runs;
  }

  private void noteLeftOut(List<CallPoint> all) {
    Set<String> steady = all.stream().map(CallPoint::signature).collect(Collectors.toSet());
    List<TracedCall> calls = runs.stream().flatMap(run -> run.calls().stream()).toList();
    calls.stream()
        .filter(call -> !steady.contains(call.signature()))
        .forEach(
            call ->
                ledger.notJudged(
                    CallPoint.describe(call)
                        + " is not called every time. If a cache spares it, vary the request with"
                        + " {{n}}."));
    if (calls.isEmpty()) {
      ledger.notJudged("It called no dependency, so there was nothing to break.");
    }
    if (all.size() > MAX_POINTS || runs.get(2).trace().truncated()) {
      ledger.notJudged(
          "It makes so many calls that only the first "
              + MAX_POINTS
              + " kinds, in its first 1,000 calls, were broken.");
    }
  }

  /** Makes the experiments that end by themselves. */
  void breakCalls() {
    for (CallPoint point : points) {
      for (Experiment experiment :
          List.of(Experiment.ERROR, Experiment.UNAVAILABLE, Experiment.LOST_REPLY)) {
        if (experiment.fits(point.call())) {
          investigate(experiment, point);
        }
      }
    }
  }

  /**
   * A task for each dependency, which hangs its calls until one turns out to have no timeout. If
   * all have one, it drips their replies.
   */
  List<Runnable> hangs() {
    Map<String, List<CallPoint>> byDependency = new LinkedHashMap<>();
    points.forEach(
        point ->
            byDependency
                .computeIfAbsent(point.call().target(), unused -> new ArrayList<>())
                .add(point));
    return ledger.isGivenUp()
        ? List.of()
        : byDependency.values().stream()
            .<Runnable>map(calls -> () -> unlessGivenUp(() -> hang(calls)))
            .toList();
  }

  private void hang(List<CallPoint> calls) {
    for (CallPoint point : calls) {
      if (!found(FindingKind.NO_TIMEOUT, point)) {
        investigate(Experiment.HANG, point);
      }
    }
    for (CallPoint point : calls) {
      if (Experiment.DRIP.fits(point.call())
          && !found(FindingKind.NO_TIMEOUT, point)
          && !found(FindingKind.NO_DEADLINE, point)) {
        investigate(Experiment.DRIP, point);
      }
    }
  }

  private boolean found(FindingKind kind, CallPoint point) {
    return ledger.has(Symptom.key(kind, point.call().target()));
  }

  private void investigate(Experiment experiment, CallPoint point) {
    try {
      repeatUntilSure(experiment, point);
    } catch (Experimenter.StoppedShort e) {
      ledger.notJudged(String.valueOf(e.getMessage()));
    }
  }

  /** Makes an experiment, and repeats it for as long as a symptom has shown only once. */
  private void repeatUntilSure(Experiment experiment, CallPoint point) {
    Map<String, Symptom> seenOnce = new HashMap<>();
    int judged = 0;
    for (int tries = 0; judged < MAX_RUNS && tries < 2 * MAX_RUNS; tries++) {
      boolean linger = seenOnce.values().stream().anyMatch(Symptom::isAboutWrites);
      Observation seen = requireNonNull(experimenter).make(experiment, point, linger);
      if (seen == null) {
        continue;
      }
      if (judged++ == 0) {
        ledger.observed(seen);
      }
      for (Symptom symptom : Rules.apply(seen, ledger::notJudged)) {
        if (!ledger.has(symptom.key()) && seenOnce.putIfAbsent(symptom.key(), symptom) != null) {
          seenOnce.remove(symptom.key());
          confirm(symptom, seen);
        }
      }
      if (seenOnce.isEmpty() && !(judged == 1 && Rules.deservesSecondLook(seen))) {
        return;
      }
    }
    if (judged == 0) {
      ledger.notJudged(point + " was not called in the experiment '" + experiment.id() + "'.");
    }
    seenOnce
        .values()
        .forEach(
            symptom ->
                ledger.notJudged(
                    symptom.kind().id()
                        + " on "
                        + symptom.call().target()
                        + " showed once, and did not repeat."));
  }

  /** A slow answer can make a background call look awaited, so that is tested once more. */
  private void confirm(Symptom symptom, Observation seen) {
    if (!symptom.needsAwaitedCall() || requireNonNull(experimenter).waitsFor(seen.point())) {
      ledger.found(evidence.finding(symptom, seen));
    }
  }
}
