package dev.fusebox.lab.drill.ready.overload;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetKind;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillSpec;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import dev.fusebox.lab.drill.ready.overload.OverloadCriteria.Overload;
import dev.fusebox.lab.drill.result.Amounts;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * Injects a capacity into a target, inside its guards. It offers half of that, then twice as much,
 * then takes two thirds of the capacity away, and then goes back to the start. The guards get a
 * moment to follow each change before they are judged.
 */
public final class OverloadDrill extends ReadyMadeDrill {
  private static final int WORKERS = 6;
  private static final double DELAY_SECONDS = 0.1;

  // Lengths, in calls' delays.
  private static final double SETTLING = 30;
  private static final double JUDGED = 40;

  /** What an adaptive bulkhead admits before it has met an overload. */
  private static final int BURST = 20;

  private final int workers =
      options.number(DrillOption.CAPACITY).map(Double::intValue).orElse(WORKERS);
  private final double delay = options.seconds(DrillOption.DELAY).orElse(DELAY_SECONDS);
  private final double seconds = options.seconds(DrillOption.FOR).orElse(JUDGED * delay);

  public OverloadDrill(DrillSpec spec) {
    super(spec, OverloadCriteria.IDS);
    if (options.text(DrillOption.RATE).isPresent()) {
      throw new IllegalArgumentException(
          "--rate does not apply to the overload drill, whose load follows from --capacity and"
              + " --delay");
    }
  }

  @Override
  protected void drill(PhaseRunner stage) {
    DrilledTarget target = locate(stage);
    allowFor(10 * delay);
    Condition whole = capacity(target, workers);
    // With the fault from the first call on, the guards learn its delay as the usual latency.
    standing.add(whole);
    PhaseRecord warmUp = warmUpTo(target, stage, Math.min(workers / 4.0, 2) / delay, 0, r -> true);
    standing.remove(whole);
    if (warmUp.tally().count(ClientOutcome.NORMAL) == 0) {
      throw new CouldNotRun(
          "The request fails with no load, under a delay of "
              + Amounts.seconds(delay)
              + ": "
              + warmUp.tally().endings()
              + ". Check it with curl, or give a --delay below the target's timeout.");
    }
    int instances = Math.max(1, warmUp.whole().membersCalling(target.name()).size());
    double hits = (double) warmUp.counts(target.names()).injected() / warmUp.tally().requests();
    // The requests a second that one worker on each instance can serve.
    double perWorker = instances / delay / Math.max(1, Math.round(hits));
    stage
        .findings()
        .describe(
            "The fault lets "
                + target.name()
                + " serve "
                + Amounts.rate(workers * perWorker)
                + ".");

    double light = workers * perWorker / 2;
    PhaseRecord idle = stage.runAndSettle(phase("half the capacity", seconds, light).under(whole));
    requireReached(idle, target);
    OverloadCriteria criteria = new OverloadCriteria(target, idle, options, stage.findings());
    criteria.judgeLightLoad(idle);

    // An unguarded queue grows until it holds the server's threads, which other callers need.
    double longestQueue = instances * (BURST + 2 * workers * criteria.boundSeconds() / delay);
    Predicate<PhaseRecord> piledUp = r -> r.tally().pending() > longestQueue;
    for (Overload overload : Overload.values()) {
      int left = overload == Overload.DOUBLE_LOAD ? workers : Math.max(1, workers / 3);
      Played played = change(stage, overload.phase, 4 * light, capacity(target, left), piledUp);
      if (played.piledUp()) {
        criteria.judgePileUp(overload, played.record());
        return;
      }
      criteria.judge(overload, played.record(), left * instances / delay);
    }
    criteria.judgeRecovery(
        change(stage, "back to half the capacity", light, whole, piledUp).record());
  }

  /** A method with no guard is no target until it is observed. */
  private DrilledTarget locate(PhaseRunner stage) {
    TargetKind kind = TargetKind.of(spec.target());
    if (kind.has(TargetKind.Trait.FOREIGN)) {
      throw new CouldNotRun(
          "Another library's guard takes no fault. Name the method or dependency behind it.");
    }
    if (kind == TargetKind.METHOD) {
      standing.add(new Condition.Observed(spec.target()));
    }
    return find(stage, "");
  }

  private Condition capacity(DrilledTarget target, int callsAtOnce) {
    return new Condition.Injected(
        FaultSpec.on(target.signature())
            .delay(Duration.ofNanos(nanos(delay)))
            .capacity(callsAtOnce)
            .build());
  }

  /**
   * Lets the guards settle under a load and a fault, and returns the phase that is to be judged.
   */
  private Played change(
      PhaseRunner stage, String name, double rate, Condition fault, Predicate<PhaseRecord> stop) {
    DrillPhase settling = phase(name + ", settling", SETTLING * delay, rate).mayFallBehind();
    PhaseRecord record = stage.run(settling.under(fault).until(stop));
    if (!stop.test(record)) {
      record = stage.run(phase(name, seconds, rate).under(fault).until(stop));
    }
    boolean piledUp = stop.test(record);
    stage.settle();
    return new Played(record, piledUp);
  }

  private record Played(PhaseRecord record, boolean piledUp) {}
}
