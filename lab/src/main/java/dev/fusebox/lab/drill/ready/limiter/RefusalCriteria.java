package dev.fusebox.lab.drill.ready.limiter;

import dev.fusebox.control.Histograms;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetKind;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.drill.engine.TargetCounts;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillOptions;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import java.util.Optional;
import java.util.function.Supplier;

/** The limiter drill's checks of the responses that refused requests get. */
final class RefusalCriteria {
  private static final ClientOutcome[] REFUSALS = {ClientOutcome.REFUSED, ClientOutcome.DEGRADED};
  private static final double WITHIN_SECONDS = 0.1;
  private static final double SHARE_TOLERANCE = 0.03;
  private static final double BURST_SECONDS = 0.2;
  private static final String NO_REQUESTS = "the drill sends no requests";
  private static final String UNMARKED =
      "a fallback answers refusals, on a server that the agent does not mark; --fallback-body tells"
          + " them apart";

  private final DrilledTarget target;
  private final ExpectedAdmissions allowance;
  private final DrillOptions options;
  private final Findings findings;
  private final PhaseRecord above;
  private final Tally tally;
  private final LimitedCalls counted;
  private final Optional<RedisOutage> outage;

  RefusalCriteria(
      LimitedCalls counted,
      ExpectedAdmissions allowance,
      DrillOptions options,
      Findings findings,
      PhaseRecord above,
      Optional<RedisOutage> outage) {
    this.counted = counted;
    this.target = counted.target();
    this.allowance = allowance;
    this.options = options;
    this.findings = findings;
    this.above = above;
    this.outage = outage;
    this.tally = above.tally();
  }

  /**
   * Adds the criteria.
   *
   * @param draining the phase that ran straight into the measured one
   * @param others whether traffic from elsewhere is mixed with the drill's
   */
  void judge(PhaseRecord below, PhaseRecord draining, RefusalRuns runs, boolean others) {
    Criterion distinguishable = distinguishable();
    findings.add(distinguishable);
    boolean visible = distinguishable.status() == Criterion.Status.PASSED;
    findings.add(share(visible && counted.callsPerRequest() == 1 && (!others || counted.keyed())));
    Claim fast = new Claim("limiter.fast", "Refusals are fast");
    Claim even = new Claim("limiter.even", "Refusals are evenly spread, not in bursts");
    String hidden = "the client sees no refusals";
    findings.add(visible ? fast(below) : fast.skip(hidden));
    findings.add(visible ? even(even, runs) : even.skip(hidden));
    findings.add(agree(draining));
  }

  private Criterion distinguishable() {
    Claim claim =
        new Claim(
            "limiter.distinguishable",
            "A client can tell a refusal from a success and from an error");
    Outcomes own = counted.own(above.whole());
    if (above.rate() == 0 || own.refused() == 0) {
      return claim.skip(above.rate() == 0 ? NO_REQUESTS : "nothing was refused");
    }
    if (isHiddenByFallback()) {
      return claim.skip(UNMARKED);
    }
    double due = Math.min((double) own.refused(), refusedShare(own) * tally.count());
    return claim.judge(
        tally.count(REFUSALS) > 0 && tally.count(REFUSALS) >= 0.5 * due,
        tally.endings(),
        () ->
            new Diagnosis(
                "The application answers the limiter's exception as it would "
                    + (tally.share(ClientOutcome.NORMAL) > 0.9 ? "a success." : "any error."),
                "Let it out of the handler, or answer 429 with Retry-After. --refused-status names"
                    + " another status, and --fallback-body a fallback's answer."));
  }

  private boolean isHiddenByFallback() {
    TargetCounts counts = above.whole().counts(target.names());
    return counts.outcomes().refused() > 0
        && tally.count(REFUSALS) == 0
        && tally.share(ClientOutcome.NORMAL) > 0.98
        && counts.fallbacks() >= 0.9 * counts.outcomes().refused()
        && options.text(DrillOption.FALLBACK_BODY).isEmpty();
  }

  private Criterion share(boolean byClient) {
    Span span = above.steady();
    double calls = Math.max(1, counted.atTheLimit(span).total());
    double offered = calls / span.seconds();
    double share = byClient ? tally.share(REFUSALS) : agentsShare();
    double least = 1 - allowance.most(span.seconds(), offered) / calls - SHARE_TOLERANCE;
    double most = 1 - allowance.least(span.seconds(), offered) / calls + SHARE_TOLERANCE;
    findings.measure("refusedShare", "Refused", 100 * share, "%");
    return new Claim(
            "limiter.refused",
            "The refused share matches the excess of "
                + Amounts.percent(Math.max(0, 1 - allowance.perSecond() / offered)))
        .judge(
            share >= least && share <= most,
            Amounts.percent(share),
            unlessRedis(
                Math.abs(share - agentsShare()) > SHARE_TOLERANCE
                    ? new Diagnosis(
                        "The client's refusals are not all this limiter's, or not all of its reach"
                            + " the client.",
                        "Other guards on the request's path, and a gateway's limits and retries.")
                    : new Diagnosis(
                        "The limiter admits another rate than expected.",
                        "The admitted rate's criterion.")));
  }

  private Criterion fast(PhaseRecord below) {
    // The network and the server's own work are not the limiter's to save, up to a point.
    long overhead =
        below.tally().latency().getValueAtPercentile(50)
            - below.whole().latency(target.names(), Histograms::all).getValueAtPercentile(50);
    long allowed =
        options
            .seconds(DrillOption.WITHIN)
            .map(ReadyMadeDrill::nanos)
            .orElse(
                ReadyMadeDrill.nanos(WITHIN_SECONDS) + Math.max(0, overhead) + waitBeforeRefusal());
    long p90 = tally.percentile(90, allowed, REFUSALS);
    findings.measure("refusalP90", "p90 of refusals", p90 / 1e6, "ms");
    return new Claim("limiter.fast", "Refusals come within " + Amounts.nanos((double) allowed))
        .judge(
            p90 <= allowed,
            "p90 " + Amounts.nanos((double) p90),
            unlessRedis(
                new Diagnosis(
                    "Refused requests queue for a thread, or do slow work on their way out.",
                    "maxWait against the server's threads, and what the handler or fallback does"
                        + " with a refusal.")));
  }

  /** Resilience4j has a blocking call wait for as long as it may, even if no permit will come. */
  private long waitBeforeRefusal() {
    return target.kind() == TargetKind.RESILIENCE4J
        ? ReadyMadeDrill.nanos(allowance.limit().maxWait())
        : 0;
  }

  private Criterion even(Claim claim, RefusalRuns runs) {
    double perPermit = above.rate() / allowance.perSecond();
    double perCopy = above.rate() / runs.copies();
    double inBursts = runs.shareInRunsOf(Math.max(4 * perPermit, BURST_SECONDS * perCopy));
    String measured = Amounts.percent(inBursts) + " of them in long runs";
    // Bursts are what a window does by design; from a bucket they are a fault.
    return allowance.limit().isWindow()
        ? claim.advise(
            inBursts < 0.5,
            measured,
            () ->
                new Diagnosis(
                    "A "
                        + allowance.limit().algorithm()
                        + " admits its permits in one go, and then refuses everything until they"
                        + " return.",
                    target.isForeign()
                        ? "A shorter period, or a rule that paces calls, spreads them evenly."
                        : "TOKEN_BUCKET or LEAKY_BUCKET spreads them evenly."))
        : claim.judge(
            inBursts < 0.5,
            measured,
            unlessRedis(
                new Diagnosis(
                    "Calls reach the limiter in batches, or a window elsewhere is doing the"
                        + " refusing.",
                    "Pauses of the JVM, batching before the method, and other limits on the"
                        + " request's path.")));
  }

  private Criterion agree(PhaseRecord draining) {
    Claim claim = new Claim("limiter.agree", "The client's counts agree with the agents'");
    if (above.rate() == 0) {
      return claim.skip(NO_REQUESTS);
    }
    if (counted.callsPerRequest() > 1) {
      return claim.skip("a request makes " + counted.callsPerRequest() + " calls");
    }
    if (isHiddenByFallback()) {
      return claim.skip(UNMARKED);
    }
    // Nothing was on its way at either end of these two phases.
    Span span = draining.whole().then(above.whole());
    Outcomes agents = counted.own(span);
    long requests = draining.tally().requests() + tally.requests();
    long refusals = draining.tally().count(REFUSALS) + tally.count(REFUSALS);
    double tolerance = 2 + 0.01 * requests;
    boolean sameRequests = Math.abs(requests - agents.total()) <= tolerance;
    boolean agreed = sameRequests && Math.abs(refusals - agents.refused()) <= tolerance;

    return claim.judge(
        agreed,
        "the client sent "
            + requests
            + " and saw "
            + refusals
            + " refused; the agents counted "
            + agents.total()
            + " and "
            + agents.refused(),
        () -> {
          if (sameRequests && refusals < agents.refused()) {
            return new Diagnosis(
                "Refusals reach the client as something else.",
                "How the application answers the limiter's exception; --refused-status.");
          }
          return agents.total() > requests
              ? new Diagnosis(
                  "Something sends refused requests again.",
                  "Retries in a gateway or in the method's caller.")
              : new Diagnosis(
                  "Some requests are answered or refused elsewhere: by an instance that the drill"
                      + " does not know, a cache, a gateway or another guard.",
                  "That every instance behind the URL takes part in the drill.");
        });
  }

  /** An outage of Redis changes how much is refused, when and how fast, so it explains first. */
  private Supplier<Diagnosis> unlessRedis(Diagnosis otherwise) {
    return () -> outage.map(RedisOutage::diagnosis).orElse(otherwise);
  }

  private double agentsShare() {
    return refusedShare(counted.atTheLimit(above.whole()));
  }

  private static double refusedShare(Outcomes outcomes) {
    return (double) outcomes.refused() / Math.max(1, outcomes.total());
  }
}
