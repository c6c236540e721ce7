package dev.fusebox.lab.drill.ready.breaker;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.ready.BreakerRule;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillSpec;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.HealthyBaseline;
import dev.fusebox.lab.drill.ready.Outage;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import java.util.List;
import java.util.Optional;

/**
 * Opens a breaker with failures, watches it hold and probe, lets it close, and repeats that with
 * slowness.
 */
public final class BreakerDrill extends ReadyMadeDrill {
  private static final double LONGEST_PHASE = 600;
  private static final double FASTEST_RATE = 200;
  private static final double MOST_HELD_CALLS = 16;

  /** Resilience4j always has a slowCall, of a minute unless it is set. */
  private static final double LONGEST_SLOW_CALL = 30;

  public BreakerDrill(DrillSpec spec) {
    super(spec, BreakerCriteria.IDS);
  }

  @Override
  protected void drill(PhaseRunner stage) {
    DrilledTarget target = find(stage, "circuitBreaker");
    Findings findings = stage.findings();
    if (!findings.add(target.inForce("breaker.enabled", "circuitBreaker"))) {
      return;
    }
    List<BreakerRule> rules = BreakerRule.all(target);
    rules.forEach(rule -> findings.describe(rule.describe()));
    double needed = rules.stream().mapToDouble(BreakerDrill::neededRate).max().orElseThrow();
    HealthyBaseline baseline =
        HealthyBaseline.establish(this, stage, target, "circuitBreaker", needed);
    requireOneKey(baseline);
    BreakerRule first =
        rules.stream().filter(BreakerRule::countsFailures).findFirst().orElse(rules.get(0));
    BreakerCriteria criteria = new BreakerCriteria(baseline, first, options, findings);
    // A breaker that counts only slow calls has been opened with slowness already.
    if (failAndRecover(stage, baseline, first, criteria) && first.countsFailures()) {
      BreakerRule slow =
          rules.stream().filter(rule -> rule.seconds("slowCall") > 0).findFirst().orElse(first);
      slowAndRecover(stage, baseline, slow, criteria);
    }
  }

  /** Calls that are spread over several breakers open none at a moment that could be foretold. */
  private static void requireOneKey(HealthyBaseline baseline) {
    DrilledTarget target = baseline.target();
    for (String member : baseline.members()) {
      BreakerStats.Keys keys =
          baseline
              .record()
              .whole()
              .last()
              .breaker(member, target.name())
              .map(BreakerStats::keys)
              .orElse(null);
      if (keys != null && keys.count() > 1) {
        throw new CouldNotRun(
            target.name()
                + " has a breaker for each "
                + keys.per()
                + ", and "
                + keys.count()
                + " are in use. The drill judges one, so send a request whose key stays the same."
                + " To forget the keys of earlier calls: fusebox breaker "
                + target.shellWord()
                + " reset");
      }
    }
  }

  /** Enough calls to fill a time window twice over, or a long count window in ten seconds. */
  private static double neededRate(BreakerRule rule) {
    double window = rule.windowSeconds();
    return Math.min(
        FASTEST_RATE, window > 0 ? 2 * rule.fewestCalls() / window : rule.fewestCalls() / 10.0);
  }

  /** A delay that the rule is sure to count as slow. */
  private static double slowDelay(BreakerRule rule) {
    return 1.5 * rule.seconds("slowCall") + 0.1;
  }

  private boolean failAndRecover(
      PhaseRunner stage, HealthyBaseline baseline, BreakerRule rule, BreakerCriteria criteria) {
    Findings findings = stage.findings();
    Outage outage = baseline.outage();
    boolean failures = rule.countsFailures();
    double hold = failures ? 0 : slowDelay(rule);
    allowFor(hold);
    double threshold = rule.number(failures ? "failureRate" : "slowRate");
    OpeningThreshold opening =
        new OpeningThreshold(
            baseline, rule, threshold, threshold, hold, options.number(DrillOption.EXPECT_CALLS));
    PhaseRecord failing =
        stage.runAndSettle(
            phase(failures ? "failing" : "slow", LONGEST_PHASE, baseline.rate())
                .under(failures ? outage.failure() : outage.slowness(hold))
                .until(opening::isDecided));
    findings.add(opening.judge("breaker.opens", failures ? "failure" : "slow call", failing));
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
    double probing = (rule.number("probes") + 3) / baseline.callRate();
    double probeSeconds = Math.min(2, Math.max(0.2, probing));
    double patience =
        rule.seconds("openFor") + 10 + probing + hold + 2 * baseline.othersOpenSeconds();
    PhaseRecord open =
        stage.runAndSettle(
            phase("open and probing", patience, baseline.rate())
                .under(
                    failures
                        ? outage.failureAfter(probeSeconds)
                        : outage.slowness(Math.max(hold, probeSeconds)))
                .until(criteria::hasProbed));
    criteria.judgeSilence(failing.whole().then(open.whole()));
    criteria.judgeProbes(open);

    PhaseRecord recovering = recover(stage, baseline, "recovering", open);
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
      awaitClosed(stage, recovering, baseline.rate(), baseline.othersOpenSeconds() + 10);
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
      PhaseRunner stage, HealthyBaseline baseline, BreakerRule rule, BreakerCriteria criteria) {
    DrilledTarget target = baseline.target();
    double timeout = target.enforces("timeout") ? target.seconds("timeout.value") : 0;
    double slowCall = rule.seconds("slowCall");
    if (timeout == 0 && (slowCall == 0 || slowCall > LONGEST_SLOW_CALL)) {
      stage
          .findings()
          .add(
              new Criterion.Claim("breaker.slow-opens", "The breaker opens on a slow dependency")
                  .skip(
                      slowCall == 0
                          ? "the target has no timeout and no slowCall, so slowness never counts"
                          : "the target has no timeout, and only calls of over "
                              + rule.text("slowCall")
                              + " count as slow"));
      return;
    }
    double delay = timeout > 0 ? timeout + Math.max(1, timeout / 2) : slowDelay(rule);
    double hold = timeout > 0 ? timeout : delay;
    allowFor(delay);
    double slowRate = rule.number("slowRate");
    double failureRate = rule.countsFailures() ? rule.number("failureRate") : slowRate;
    // The client's own timeout may make a failure of a call that would have been slow.
    OpeningThreshold opening =
        new OpeningThreshold(
            baseline,
            rule,
            failureRate,
            slowCall > 0 && slowCall <= hold ? slowRate : failureRate,
            hold,
            Optional.empty());
    double rate =
        Math.min(
            baseline.rate(),
            baseline.members().size() * Math.max(neededRate(rule), MOST_HELD_CALLS / hold));
    DrillPhase phase =
        phase("slow", LONGEST_PHASE, rate)
            .under(baseline.outage().slowness(delay))
            .until(opening::isDecided);
    if (target.enforces("retry") && !target.isForeign() && !baseline.hasOtherCallers()) {
      // Latencies are those of whole calls, and a timeout is for one attempt.
      phase.under(new Condition.Changed(target.signature(), "retry.enabled", "false"));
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
      PhaseRecord recovering = recover(stage, baseline, "recovering again", slow);
      criteria.judgeClosing("breaker.slow-closes", "the slowness", recovering);
      awaitClosed(stage, recovering, baseline.rate(), baseline.othersOpenSeconds() + 10);
    }
  }

  private PhaseRecord recover(
      PhaseRunner stage, HealthyBaseline baseline, String name, PhaseRecord faulty) {
    double longest =
        Math.max(
                baseline.recoverySeconds(options, faulty.whole().last()),
                BreakerRule.longestOpen(baseline.target()))
            + 5;
    return stage.runAndSettle(
        phase(name, longest, baseline.rate()).until(r -> baseline.isClosed(r.steady().last())));
  }
}
