package dev.fusebox.lab.drill.file;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Plays a drill file's phases, and judges each as soon as its last answer has come. */
record FileDrill(
    String name,
    List<String> scenario,
    Duration timeout,
    List<PlannedPhase> phases,
    List<Expectation> aborts)
    implements Script {

  private record Played(
      PlannedPhase plan,
      PhaseRecord record,
      List<EvidenceCollector> until,
      boolean reached,
      List<EvidenceCollector> collectors,
      Sample start) {}

  @Override
  public String kind() {
    return "file";
  }

  @Override
  public void play(PhaseRunner stage) {
    scenario.forEach(stage.findings()::describe);
    Stream.concat(
            phases.stream()
                .flatMap(p -> Stream.concat(p.expectations().stream(), p.until().stream())),
            aborts.stream())
        .map(Expectation::target)
        .filter(Objects::nonNull)
        .forEach(stage::watch);
    OwnRequests own = new OwnRequests(stage, phases, timeout);
    Sample start = stage.settle();
    Deque<Played> unjudged = new ArrayDeque<>();
    for (PlannedPhase plan : phases) {
      List<Criterion> aborted = new ArrayList<>();
      Played played = play(stage, plan, aborted, start);
      while (!unjudged.isEmpty() && unjudged.element().record.tally().pending() == 0) {
        judge(stage.findings(), own, unjudged.remove());
      }
      if (!aborted.isEmpty()) {
        stage.findings().add(aborted.get(0));
        stage
            .findings()
            .conclude(
                "The drill was aborted in "
                    + Names.quote(plan.name())
                    + ", and its faults were lifted.");
        return;
      }
      unjudged.add(played);
    }
    Sample last = stage.settle();
    aborts.forEach(abort -> requireTarget(abort, last));
    unjudged.forEach(played -> judge(stage.findings(), own, played));
  }

  private Played play(PhaseRunner stage, PlannedPhase plan, List<Criterion> aborted, Sample start) {
    List<EvidenceCollector> collectors =
        plan.expectations().stream().map(EvidenceCollector::new).toList();
    List<EvidenceCollector> until = plan.until().stream().map(EvidenceCollector::new).toList();
    List<Abort> watchers = aborts.stream().map(Abort::new).toList();
    DrillPhase phase =
        new DrillPhase(plan.name(), plan.length().toNanos() / 1e9)
            .offering(plan.requests(), plan.rate(), timeout)
            .under(plan.conditions());
    Stream.of(collectors, until, watchers).flatMap(List::stream).forEach(phase::telling);
    // A phase that is not judged is usually a warm-up, where the generator is cold too.
    if (collectors.isEmpty()) {
      phase.mayFallBehind();
    }
    AtomicBoolean reached = new AtomicBoolean();
    PhaseRecord record =
        stage.run(
            phase.until(
                r -> {
                  watchers.forEach(watcher -> watcher.poll(r).ifPresent(aborted::add));
                  reached.set(
                      !until.isEmpty()
                          && until.stream().allMatch(collector -> holdsNow(collector, r, start)));
                  return reached.get() || !aborted.isEmpty();
                }));
    return new Played(plan, record, until, reached.get(), collectors, start);
  }

  private static boolean holdsNow(EvidenceCollector collector, PhaseRecord record, Sample start) {
    Evidence evidence =
        collector.evidence(record.steady(), record.whole(), record.seconds(), start);
    return collector.expectation.checks().values().stream()
        .allMatch(check -> check.read().apply(evidence).holds());
  }

  private static void judge(Findings findings, OwnRequests own, Played played) {
    PhaseRecord record = played.record;
    own.requireReached(played.plan, record.whole());
    for (EvidenceCollector collector :
        Stream.concat(played.until.stream(), played.collectors.stream()).toList()) {
      Expectation expectation = collector.expectation;
      requireTarget(expectation, record.whole().last());
      Evidence evidence =
          collector.evidence(record.inForce(), record.whole(), record.seconds(), played.start);
      boolean awaited = played.until.contains(collector);
      String place = record.name() + ", " + expectation.subject() + ": ";
      expectation
          .checks()
          .forEach(
              (key, check) -> {
                Reading reading =
                    awaited && played.reached
                        ? new Reading(true, "after " + Amounts.seconds(record.seconds()))
                        : check.read().apply(evidence);

                String deadline =
                    awaited ? " within " + Durations.format(played.plan.length()) : "";
                findings.add(
                    new Criterion.Claim(
                            place + (awaited ? "until " : "") + key,
                            place + check.claim() + deadline)
                        .judge(
                            reading.holds(),
                            reading.measured(),
                            () -> check.why().apply(evidence)));
              });
    }
  }

  /** A misspelt target has no calls, and would pass for one that received nothing. */
  private static void requireTarget(Expectation expectation, Sample sample) {
    String target = expectation.target();
    if (target != null && sample.names(target).isEmpty()) {
      throw new CouldNotRun(
          "No target matches "
              + target
              + ". A dependency is known once it has been called."
              + Names.nearest(target, sample.names("*"))
                  .map(name -> " Did you mean " + name + "?")
                  .orElse(""));
    }
  }
}
