package dev.fusebox.lab.drill.ready.fallback;

import dev.fusebox.control.TargetKind;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.TargetCounts;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillSpec;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.HealthyBaseline;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import java.util.List;
import java.util.function.Predicate;

/** Makes a target's dependency fail, and judges the answers by the {@link FallbackCriteria}. */
public final class FallbackDrill extends ReadyMadeDrill {
  private static final List<String> USUAL_FAILURES =
      List.of("java.io.IOException", "java.sql.SQLException");
  private static final double FAULT_SECONDS = 5;

  public FallbackDrill(DrillSpec spec) {
    super(spec, FallbackCriteria.IDS);
  }

  @Override
  protected void drill(PhaseRunner stage) {
    // The fallback of another library's guard is the application's code, which shows only in its
    // answers.
    boolean foreign = TargetKind.of(spec.target()).has(TargetKind.Trait.FOREIGN);
    if (foreign && spec.watching()) {
      throw new CouldNotRun(
          "Another library's fallback shows only in the answers. Give --url in place of --watch.");
    }
    DrilledTarget target = find(stage, foreign ? "" : "fallback");
    Findings findings = stage.findings();
    if (!foreign && !findings.add(target.inForce("fallback.enabled", "fallback"))) {
      return;
    }
    HealthyBaseline baseline = HealthyBaseline.establish(this, stage, target, "fallback", 0);
    Condition fault = baseline.outage().failure();
    double seconds =
        options
            .seconds(DrillOption.FOR)
            .orElse(Math.max(FAULT_SECONDS, HealthyBaseline.steadySeconds(this, baseline.rate())));

    PhaseRecord onset = begin(stage, baseline, "fault begins", fault);
    // A fallback whose parameter is an IOException is sound, yet cannot take the stand-in.
    for (String exception : baseline.outage().isGeneric() ? USUAL_FAILURES : List.<String>of()) {
      if (!answeredFailures(onset, target)) {
        fault = baseline.outage().failure(exception);
        onset = begin(stage, baseline, "trying " + exception, fault);
      }
    }
    PhaseRecord failing =
        stage.runAndSettle(phase("under the fault", seconds, baseline.rate()).under(fault));
    requireReached(failing, target);

    FallbackCriteria criteria = new FallbackCriteria(baseline, spec, findings);
    criteria.judgeFault(onset, failing);
    recover(stage, baseline, criteria, baseline.recoverySeconds(options, failing.whole().last()));
  }

  private PhaseRecord begin(
      PhaseRunner stage, HealthyBaseline baseline, String name, Condition fault) {
    return stage.runAndSettle(
        phase(name, Math.max(0.5, 1.5 / baseline.callRate()), baseline.rate())
            .under(fault)
            .mayFallBehind());
  }

  private static boolean answeredFailures(PhaseRecord record, DrilledTarget target) {
    TargetCounts counts = record.inForce().counts(target.names());
    return counts.ownFallbacks() > 0 || counts.outcomes().failed() == 0;
  }

  private void recover(
      PhaseRunner stage, HealthyBaseline baseline, FallbackCriteria criteria, double allowed) {
    List<String> names = baseline.target().names();
    Predicate<PhaseRecord> normal =
        r -> baseline.isClosed(r.steady().last()) && r.steady().counts(names).outcomes().ok() > 0;
    PhaseRecord recovering =
        stage.runAndSettle(phase("recovering", allowed, baseline.rate()).until(normal));
    awaitClosed(stage, recovering, baseline.rate(), baseline.othersOpenSeconds() + 10);
    PhaseRecord after =
        stage.runAndSettle(
            phase(
                "recovered",
                HealthyBaseline.steadySeconds(this, baseline.rate()),
                baseline.rate()));
    criteria.judgeRecovery(normal.test(recovering), allowed, recovering, after);
  }
}
