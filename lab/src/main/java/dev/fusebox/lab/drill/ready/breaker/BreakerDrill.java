package dev.fusebox.lab.drill.ready.breaker;

import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillSpec;
import dev.fusebox.lab.drill.ready.DrilledMethod;
import dev.fusebox.lab.drill.ready.HealthyBaseline;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Opens a breaker with failures, watches it hold and probe, lets it close, and repeats that with
 * slowness.
 */
public final class BreakerDrill extends ReadyMadeDrill {
  private static final double LONGEST_PHASE = 600;
  private static final double FASTEST_RATE = 200;
  private static final double MOST_HELD_CALLS = 16;

  public BreakerDrill(DrillSpec spec) {
    super(spec, BreakerCriteria.IDS);
  }

  @Override
  protected void drill(PhaseRunner stage) {
    DrilledMethod method = find(stage, "circuitBreaker");
    Findings findings = stage.findings();
    if (!findings.add(
        method.inForce("breaker.enabled", "circuitBreaker", List.of("circuitBreaker")))) {
      return;
    }
    findings.describe(
        String.format(
            "The breaker opens at %s%% failures in a window of %s, from %s calls; it stays open for %s, then sends %s probes.",
            Stream.of("failureRate", "window", "minCalls", "openFor", "probes")
                .map(key -> method.text("circuitBreaker." + key))
                .toArray()));
    HealthyBaseline baseline =
        HealthyBaseline.establish(this, stage, method, "circuitBreaker", neededRate(method));
    BreakerCriteria criteria = new BreakerCriteria(baseline, options, findings);
    if (failAndRecover(stage, baseline, criteria)) {
      slowAndRecover(stage, baseline, criteria);
    }
  }

  /** Enough calls to fill a time window twice over, or a long count window in ten seconds. */
  private static double neededRate(DrilledMethod method) {
    double window = OpeningThreshold.windowSeconds(method);
    return Math.min(
        FASTEST_RATE,
        window > 0
            ? 2 * method.number("circuitBreaker.minCalls") / window
            : method.number("circuitBreaker.minCalls") / 10);
  }

  private boolean failAndRecover(
      PhaseRunner stage, HealthyBaseline baseline, BreakerCriteria criteria) {
    DrilledMethod method = baseline.method();
    Findings findings = stage.findings();
    double threshold = method.number("circuitBreaker.failureRate");
    OpeningThreshold opening =
        new OpeningThreshold(
            baseline, threshold, threshold, 0, options.number(DrillOption.EXPECT_CALLS));
    PhaseRecord failing =
        stage.runAndSettle(
            phase("failing", LONGEST_PHASE, baseline.rate())
                .under(baseline.outage().failure())
                .until(opening::isDecided));
    findings.add(opening.judge("breaker.opens", "failure", failing));
    if (!opening.opened(failing)) {
      if (!findings.hasFailure()) {
        throw new CouldNotRun(
            "The breaker did not open, so with breaker.opens skipped nothing is left to judge.");
      }
      return false;
    }
    findings.measure("callsToOpen", "Calls to open", (double) opening.calls(failing), "");
    findings.measure("timeToOpen", "Time to open", opening.seconds(failing), "s");

    // A probe that failed at once would end the half-open state before a second call could come.
    double probeSeconds =
        Math.min(
            2, Math.max(0.2, (method.number("circuitBreaker.probes") + 3) / baseline.callRate()));
    double patience = method.seconds("circuitBreaker.openFor") + 10 + 3 / baseline.callRate();
    PhaseRecord open =
        stage.runAndSettle(
            phase("open and probing", patience, baseline.rate())
                .under(baseline.outage().failureAfter(probeSeconds))
                .until(criteria::hasProbed));
    criteria.judgeSilence(failing.whole().then(open.whole()));
    criteria.judgeProbes(open);

    PhaseRecord recovering = recover(stage, baseline, "recovering");
    boolean closed = criteria.judgeClosing("breaker.closes", "the fault", recovering);
    if (closed) {
      findings.measure("timeToRecover", "Time to recover", recovering.seconds(), "s");
      findings.conclude(
          "It opened after "
              + Amounts.count(opening.calls(failing), "call")
              + " in "
              + Amounts.seconds(opening.seconds(failing))
              + ", and closed "
              + Amounts.seconds(recovering.seconds())
              + " after the fault ended.");
      PhaseRecord recovered =
          stage.runAndSettle(
              phase(
                  "recovered",
                  HealthyBaseline.steadySeconds(this, baseline.rate()),
                  baseline.rate()));
      requireAnswers(recovered);
      criteria.judgeLatency(recovered);
    }
    return closed;
  }

  private void slowAndRecover(
      PhaseRunner stage, HealthyBaseline baseline, BreakerCriteria criteria) {
    DrilledMethod method = baseline.method();
    double timeout = method.enforces("timeout") ? method.seconds("timeout.value") : 0;
    double slowCall = method.seconds("circuitBreaker.slowCall");
    if (timeout == 0 && slowCall == 0) {
      stage
          .findings()
          .add(
              new Criterion.Claim("breaker.slow-opens", "The breaker opens on a slow dependency")
                  .skip("the method has no timeout and no slowCall, so slowness never counts"));
      return;
    }
    double delay = timeout > 0 ? timeout + Math.max(1, timeout / 2) : 1.5 * slowCall + 0.1;
    double hold = timeout > 0 ? timeout : delay;
    allowFor(delay);
    double failureRate = method.number("circuitBreaker.failureRate");
    double slowRate = method.number("circuitBreaker.slowRate");
    // The client's own timeout may make a failure of a call that would have been slow.
    OpeningThreshold opening =
        new OpeningThreshold(
            baseline, failureRate, slowCall > 0 ? slowRate : failureRate, hold, Optional.empty());
    double rate =
        Math.min(
            baseline.rate(),
            baseline.members().size() * Math.max(neededRate(method), MOST_HELD_CALLS / hold));
    DrillPhase phase =
        phase("slow", LONGEST_PHASE, rate)
            .under(baseline.outage().slowness(delay))
            .until(opening::isDecided);
    if (method.enforces("retry") && !baseline.hasOtherCallers()) {
      // Latencies are those of whole calls, and a timeout is for one attempt.
      phase.under(new Condition.Changed(method.signature(), "retry.enabled", "false"));
    }
    PhaseRecord slow = stage.runAndSettle(phase);
    if (timeout > 0) {
      criteria.judgeTimeout(slow, timeout);
    }
    stage.findings().add(opening.judge("breaker.slow-opens", "slow call", slow));
    if (opening.opened(slow)) {
      stage
          .findings()
          .measure("slowTimeToOpen", "Time to open when slow", opening.seconds(slow), "s");
      criteria.judgeClosing(
          "breaker.slow-closes", "the slowness", recover(stage, baseline, "recovering again"));
    }
  }

  private PhaseRecord recover(PhaseRunner stage, HealthyBaseline baseline, String name) {
    double longest =
        Math.max(
                baseline.recoverySeconds(options),
                baseline.method().seconds("circuitBreaker.openFor"))
            + 5;
    return stage.runAndSettle(
        phase(name, longest, baseline.rate()).until(r -> baseline.isClosed(r.steady().last())));
  }
}
