package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.Outcomes;
import dev.fusebox.control.Status;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Stage;
import dev.fusebox.lab.drill.result.Amounts;

/** Offers load below a limit, uses up its burst, and measures it under overload. */
final class LimiterDrill extends ReadyMade {
  private static final double BELOW = 0.5;
  private static final double COLD_RATE = 50;
  private static final double LONGEST_WAIT = 120;

  /**
   * A cold application falls behind when the rate jumps. Its backlog is not the limiter's doing.
   */
  private static final double CATCHING_UP = 10;

  LimiterDrill(Brief brief) {
    super(brief, LimiterCriteria.IDS);
  }

  @Override
  void drill(Stage stage) {
    Guarded method = find(stage, "rateLimited");
    if (!stage
        .findings()
        .add(method.inForce("limiter.enabled", "rateLimited", method.limiters()))) {
      return;
    }
    String name = method.name();
    PhaseRecord quiet = listen(stage);
    double others = quiet.whole().counts(name).calls() / quiet.seconds();
    PhaseRecord warmUp = warmUp(stage, method, allowance(method, method.byMember().size()), others);

    // An instance may have loaded the method only now.
    Allowance allowance =
        allowance(
            method,
            (int) warmUp.whole().last().targets().filter(t -> t.name().equals(name)).count());
    stage
        .findings()
        .describe(
            "The limit is "
                + allowance.limit().describe()
                + "; "
                + Amounts.rate(allowance.perSecond())
                + " should be admitted in all.");
    double callsPerRequest = brief.watching() || others > 0 ? 1 : callsPerRequest(warmUp, name);
    LimiterCriteria criteria = new LimiterCriteria(method, allowance, stage.findings());
    double belowRate =
        Math.max(BELOW * allowance.perSecond() - others, 0.1 * allowance.perSecond())
            / Math.max(1, callsPerRequest);
    PhaseRecord below = warmUp;
    if (!brief.watching()) {
      if (belowRate > COLD_RATE) {
        warmUp(stage, belowRate, 0, r -> true);
      }
      below =
          stage.runAndSettle(
              phase(
                  "below the limit",
                  options
                      .seconds(DrillOption.FOR)
                      .orElse(Math.max(3, Math.min(15, 1.1 / belowRate))),
                  belowRate));
    }
    criteria.judgeBelow(below);

    double overload =
        options
            .rate(DrillOption.RATE)
            .orElse(allowance.overload() / Math.max(0.25, callsPerRequest));
    if (!brief.watching()
        && overload * callsPerRequest + others < 1.1 * allowance.perSecond()
        && options.rate(DrillOption.RATE).isPresent()) {
      throw new CouldNotRun(
          "--rate must be well above the limit of " + Amounts.rate(allowance.perSecond()) + ".");
    }
    PhaseRecord draining = drain(stage, method, allowance, brief.watching() ? others : overload);
    RefusalRuns runs = new RefusalRuns(reading(), allowance.limit().shared());
    PhaseRecord above =
        stage.runAndSettle(
            phase(
                    "above the limit",
                    allowance.measuringSeconds(options.seconds(DrillOption.FOR)),
                    overload)
                .telling(runs));
    requireReached(above, method);
    double offered = above.steady().counts(name).calls() / above.steady().seconds();
    if (brief.watching() && offered < 1.1 * allowance.perSecond()) {
      throw new CouldNotRun(
          "The traffic of "
              + Amounts.rate(offered)
              + " is not well above the limit of "
              + Amounts.rate(allowance.perSecond())
              + ".");
    }
    Status.Redis redis = stage.instance().status().redis();
    criteria.judgeAdmitted(above, redis);
    if (allowance.limit().shared()) {
      criteria.judgeSharing(redis);
    } else {
      criteria.judgeBalance(above);
    }
    new RefusalCriteria(method, allowance, options, stage.findings(), above)
        .judge(below, draining, runs, Math.max(1, (int) callsPerRequest), others > 0);
  }

  private Allowance allowance(Guarded method, int instances) {
    Limit limit = Limit.tightest(method, instances).orElseThrow();
    return new Allowance(
        limit, instances, options.rate(DrillOption.EXPECT_RATE).orElse(limit.total(instances)));
  }

  /** Goes on until calls are admitted: an earlier run may have used up the permits. */
  private PhaseRecord warmUp(Stage stage, Guarded method, Allowance allowance, double others) {
    double rate = Math.min(COLD_RATE, BELOW * allowance.perSecond());
    double recent = Math.max(1, 0.9 / rate);
    PhaseRecord record =
        warmUp(
            stage,
            rate,
            Math.min(LONGEST_WAIT, allowance.limit().period() + 2 / rate),
            r -> {
              Outcomes last = r.steady().tail(recent).counts(method.name()).outcomes();
              return others > 0
                  || r.steady().counts(method.name()).outcomes().refused() == 0
                  || (last.total() > 0 && last.refused() == 0)
                  || (r.seconds() > allowance.limit().period() + 3
                      && last.refused() < last.total());
            });
    requireReached(record, method);
    return record;
  }

  /**
   * A whole number if each request makes that many calls; below 1 if only some requests get there.
   */
  private static double callsPerRequest(PhaseRecord record, String name) {
    double ratio =
        (double) record.whole().counts(name).calls() / Math.max(1, record.tally().count());
    return ratio < 0.9 ? ratio : record.tally().count() < 3 ? 1 : Math.round(ratio);
  }

  /** Uses up the burst. It ends when admissions have fallen to the rate, or clearly never will. */
  private PhaseRecord drain(Stage stage, Guarded method, Allowance allowance, double overload) {
    double rate =
        brief.watching()
            ? Math.max(overload, 1.1 * allowance.perSecond())
            : allowance.drainingRate(overload);
    double expected =
        allowance.capacity() / Math.max(rate - allowance.perSecond(), 0.1 * allowance.perSecond());
    if (expected > LONGEST_WAIT && !allowance.limit().isWindow() && !brief.watching()) {
      throw new CouldNotRun(
          "The burst of "
              + Amounts.number(allowance.capacity())
              + " calls is too large to use up. Lower it for the drill: --set "
              + allowance.limit().id()
              + ".burst=100");
    }
    // A second, looser limit slows the draining of the tightest one.
    double longest =
        method.limiters().size() > 1 ? LONGEST_WAIT : Math.min(LONGEST_WAIT, 2 * expected + 3);
    return stage.run(
        phase("using up the burst", longest + CATCHING_UP, rate)
            .mayFallBehind()
            .until(
                r -> {
                  Span last = r.steady().tail(1);
                  Outcomes recent = last.counts(method.name()).outcomes();
                  boolean settled =
                      recent.refused() > 0
                          && LimiterCriteria.admitted(recent)
                              <= 1.1 * allowance.perSecond() * last.seconds()
                                  + allowance.instances();
                  long admitted =
                      LimiterCriteria.admitted(r.steady().counts(method.name()).outcomes());
                  boolean unlimited =
                      admitted
                          > 1.3 * (2 * allowance.capacity() + allowance.perSecond() * r.seconds())
                              + 5;
                  boolean caughtUp =
                      r.tally().pending()
                          <= Math.max(5, rate / 5)
                              + (allowance.limit().waits() ? allowance.perSecond() : 0);
                  return r.seconds() >= 1
                      && caughtUp
                      && (settled || unlimited || r.seconds() >= longest);
                }));
  }
}
