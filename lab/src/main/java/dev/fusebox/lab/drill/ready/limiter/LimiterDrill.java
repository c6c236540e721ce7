package dev.fusebox.lab.drill.ready.limiter;

import dev.fusebox.control.Outcomes;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillSpec;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import dev.fusebox.lab.drill.ready.TargetLimit;
import dev.fusebox.lab.drill.result.Amounts;
import java.util.Optional;

/** Offers load below a limit, uses up its burst, and measures it under overload. */
public final class LimiterDrill extends ReadyMadeDrill {
  private static final double BELOW = 0.5;
  private static final double COLD_RATE = 50;
  private static final double LONGEST_WAIT = 120;

  /**
   * A cold application falls behind when the rate jumps. Its backlog is not the limiter's doing.
   */
  private static final double CATCHING_UP = 10;

  public LimiterDrill(DrillSpec spec) {
    super(spec, LimiterCriteria.IDS);
  }

  @Override
  protected void drill(PhaseRunner stage) {
    DrilledTarget target = find(stage, "rateLimited");
    if (!stage.findings().add(target.inForce("limiter.enabled", "rateLimited"))) {
      return;
    }
    for (String id : target.limiters()) {
      TargetLimit.unpredictable(target, id)
          .ifPresent(
              why -> {
                throw new CouldNotRun(
                    "The drill cannot tell what "
                        + id
                        + " of "
                        + target.name()
                        + " should admit, since "
                        + why
                        + ". A drill file can say what you expect.");
              });
    }
    allowFor(allowance(target, 1).limit().maxWait());
    String name = target.name();
    PhaseRecord warmUp = warmUp(stage, target, allowance(target, target.byMember().size()));
    double others = othersCalls(warmUp.whole(), target) / warmUp.whole().seconds();

    // An instance may have loaded the target only now.
    ExpectedAdmissions allowance =
        allowance(
            target,
            (int) warmUp.whole().last().targets().filter(t -> t.name().equals(name)).count());
    stage
        .findings()
        .describe(
            "The limit is "
                + allowance.limit().describe()
                + "; "
                + Amounts.rate(allowance.perSecond())
                + " should be admitted in all.");
    boolean keyed = allowance.limit().keyed();
    double callsPerRequest = spec.watching() ? 1 : callsPerRequest(warmUp, target);
    LimitedCalls calls = new LimitedCalls(target, keyed, Math.max(1, (long) callsPerRequest));
    double competing = keyed && !spec.watching() ? 0 : others;
    if (competing > 0 && !spec.watching()) {
      stage
          .findings()
          .describe("Others draw on the same limit, so some of their calls are refused too.");
    }
    LimiterCriteria criteria = new LimiterCriteria(calls, allowance, stage.findings());
    double belowRate =
        Math.max(BELOW * allowance.perSecond() - competing, 0.1 * allowance.perSecond())
            / Math.max(1, callsPerRequest);
    PhaseRecord below = warmUp;
    if (!spec.watching()) {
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
    requireOneKey(below, target, keyed);
    criteria.judgeBelow(below, RedisOutage.during(below.whole(), allowance.limit(), stage));

    double overload =
        options
            .rate(DrillOption.RATE)
            .orElse(allowance.overload() / Math.max(0.25, callsPerRequest));
    if (!spec.watching()
        && overload * callsPerRequest + competing < 1.1 * allowance.perSecond()
        && options.rate(DrillOption.RATE).isPresent()) {
      throw new CouldNotRun(
          "--rate must be well above the limit of " + Amounts.rate(allowance.perSecond()) + ".");
    }
    PhaseRecord draining = drain(stage, calls, allowance, spec.watching() ? others : overload);
    RefusalRuns runs = new RefusalRuns(reading(), allowance.limit().shared());
    PhaseRecord above =
        stage.runAndSettle(
            phase(
                    "above the limit",
                    allowance.measuringSeconds(options.seconds(DrillOption.FOR)),
                    overload)
                .telling(runs));
    requireReached(above, target);
    requireOneKey(above, target, keyed);
    double offered = calls.own(above.steady()).total() / above.steady().seconds();
    if (spec.watching() && offered < 1.1 * allowance.perSecond()) {
      throw new CouldNotRun(
          "The traffic of "
              + Amounts.rate(offered)
              + " is not well above the limit of "
              + Amounts.rate(allowance.perSecond())
              + ".");
    }
    Optional<RedisOutage> outage =
        RedisOutage.during(below.whole().then(above.whole()), allowance.limit(), stage);
    if (allowance.limit().shared()) {
      criteria.judgeSharing(outage);
    }
    criteria.judgeAdmitted(above, outage);
    if (!allowance.limit().shared()) {
      criteria.judgeBalance(above);
    }
    new RefusalCriteria(calls, allowance, options, stage.findings(), above, outage)
        .judge(below, draining, runs, others > 0);
  }

  /** The agents count all keys together, which says nothing of a limit for each. */
  private void requireOneKey(PhaseRecord record, DrilledTarget target, boolean keyed) {
    if (keyed
        && spec.watching()
        && record
            .whole()
            .last()
            .targets()
            .filter(stats -> stats.name().equals(target.name()))
            .flatMap(stats -> stats.limiters().stream())
            .anyMatch(limiter -> limiter.keys() > 1)) {
      throw new CouldNotRun(
          "The limit is for each key, and the traffic has several. Give --url with one key in place of --watch.");
    }
  }

  private ExpectedAdmissions allowance(DrilledTarget target, int instances) {
    TargetLimit limit = TargetLimit.tightest(target, instances).orElseThrow();
    return new ExpectedAdmissions(
        limit, instances, options.rate(DrillOption.EXPECT_RATE).orElse(limit.total(instances)));
  }

  private long othersCalls(Span span, DrilledTarget target) {
    long all = target.admissions(span.everybody().counts(target.names())).total();
    return spec.watching()
        ? all
        : Math.max(0, all - target.admissions(span.counts(target.names())).total());
  }

  /** Goes on until calls are admitted: an earlier run may have used up the permits. */
  private PhaseRecord warmUp(
      PhaseRunner stage, DrilledTarget target, ExpectedAdmissions allowance) {
    double rate = Math.min(COLD_RATE, BELOW * allowance.perSecond());
    double recent = Math.max(1, 0.9 / rate);
    return warmUpTo(
        target,
        stage,
        rate,
        Math.min(LONGEST_WAIT, allowance.limit().period() + 2 / rate),
        r -> {
          Span tail = r.steady().tail(recent);
          if (othersCalls(r.steady(), target) > 0) {
            return spec.watching() || tail.counts(target.names()).attempts() > 0;
          }
          Outcomes last = tail.counts(target.names()).outcomes();
          return r.steady().counts(target.names()).outcomes().refused() == 0
              || (last.total() > 0 && last.refused() == 0)
              || (r.seconds() > allowance.limit().period() + 3 && last.refused() < last.total());
        });
  }

  /**
   * A whole number if each request makes that many calls; below 1 if only some requests get there.
   */
  private static double callsPerRequest(PhaseRecord record, DrilledTarget target) {
    Span span = record.whole();
    double answers = Math.max(1, record.tally().count());

    double ratio = target.admissions(span.counts(target.names())).total() / answers;
    return ratio < 0.9 ? ratio : record.tally().count() < 3 ? 1 : Math.round(ratio);
  }

  /** Uses up the burst. It ends when admissions have fallen to the rate, or clearly never will. */
  private PhaseRecord drain(
      PhaseRunner stage, LimitedCalls calls, ExpectedAdmissions allowance, double overload) {
    double rate =
        spec.watching()
            ? Math.max(overload, 1.1 * allowance.perSecond())
            : allowance.drainingRate(overload);
    // Calls that may wait take the permits of the seconds to come, before any is refused.
    double maxWait = allowance.limit().maxWait();
    double expected =
        maxWait
            + (allowance.capacity() + maxWait * allowance.perSecond())
                / Math.max(rate - allowance.perSecond(), 0.1 * allowance.perSecond());
    if (expected > LONGEST_WAIT && !allowance.limit().isWindow() && !spec.watching()) {
      throw new CouldNotRun(
          "The burst of "
              + Amounts.number(allowance.capacity())
              + " calls is too large to use up. Lower it for the drill: --set "
              + allowance.limit().id()
              + ".burst=100");
    }
    // A second, looser limit slows the draining of the tightest one.
    double longest =
        calls.target().limiters().size() > 1
            ? LONGEST_WAIT
            : Math.min(LONGEST_WAIT, 2 * expected + 3);
    return stage.run(
        phase("using up the burst", longest + CATCHING_UP, rate)
            .mayFallBehind()
            .until(
                r -> {
                  Span last = r.steady().tail(1);
                  Outcomes recent = calls.atTheLimit(last);
                  boolean settled =
                      recent.refused() > 0
                          && LimiterCriteria.admitted(recent)
                              <= 1.1 * allowance.perSecond() * last.seconds()
                                  + allowance.instances();
                  long admitted = LimiterCriteria.admitted(calls.atTheLimit(r.steady()));
                  boolean unlimited =
                      admitted
                          > 1.3 * (2 * allowance.capacity() + allowance.perSecond() * r.seconds())
                              + 5;
                  boolean caughtUp =
                      r.tally().pending()
                          <= Math.max(5, rate / 5)
                              + (maxWait > 0 ? allowance.perSecond() + maxWait * rate : 0);
                  return r.seconds() >= 1
                      && caughtUp
                      && (settled || unlimited || r.seconds() >= longest);
                }));
  }
}
