package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.Histograms;
import dev.fusebox.control.Outcomes;
import dev.fusebox.lab.drill.engine.Counts;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Seen;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;

/** What a limiter's refusals must look like from outside. */
final class RefusalCriteria {
  private static final Seen[] REFUSALS = {Seen.REFUSED, Seen.DEGRADED};
  private static final double WITHIN_SECONDS = 0.1;
  private static final double SHARE_TOLERANCE = 0.03;
  private static final double BURST_SECONDS = 0.2;

  private final Guarded method;
  private final Allowance allowance;
  private final Options options;
  private final Findings findings;
  private final PhaseRecord above;
  private final Tally tally;
  private final Counts counts;

  RefusalCriteria(
      Guarded method, Allowance allowance, Options options, Findings findings, PhaseRecord above) {
    this.method = method;
    this.allowance = allowance;
    this.options = options;
    this.findings = findings;
    this.above = above;
    this.tally = above.tally();
    this.counts = above.whole().counts(method.name());
  }

  /**
   * Adds the criteria.
   *
   * @param draining the phase that ran straight into the measured one
   * @param others whether traffic from elsewhere is mixed with the drill's
   */
  void judge(
      PhaseRecord below,
      PhaseRecord draining,
      RefusalRuns runs,
      int callsPerRequest,
      boolean others) {
    Criterion distinguishable = distinguishable();
    findings.add(distinguishable);
    boolean visible = distinguishable.status() == Criterion.Status.PASSED;
    findings.add(share(visible && callsPerRequest == 1 && !others));
    Claim fast = new Claim("limiter.fast", "Refusals are fast");
    Claim even = new Claim("limiter.even", "Refusals are evenly spread, not in bursts");
    String hidden = "the client sees no refusals";
    findings.add(visible ? fast(below) : fast.skip(hidden));
    findings.add(visible ? even(even, runs) : even.skip(hidden));
    findings.add(agree(draining, callsPerRequest, others, visible));
  }

  private Criterion distinguishable() {
    Claim claim =
        new Claim(
            "limiter.distinguishable",
            "A client can tell a refusal from a success and from an error");
    if (above.rate() == 0 || counts.outcomes().refused() == 0) {
      return claim.skip(above.rate() == 0 ? "the drill sends no requests" : "nothing was refused");
    }
    if (tally.count(REFUSALS) == 0
        && tally.share(Seen.NORMAL) > 0.98
        && counts.fallbacks() >= 0.9 * counts.outcomes().refused()
        && options.text(DrillOption.FALLBACK_BODY).isEmpty()) {
      return claim.skip(
          "a fallback answers them, on a server that the agent does not mark; --fallback-body tells them apart");
    }
    double due = Math.min((double) counts.outcomes().refused(), agentsShare() * tally.count());
    return claim.judge(
        tally.count(REFUSALS) > 0 && tally.count(REFUSALS) >= 0.5 * due,
        tally.endings(),
        () ->
            new Diagnosis(
                "The application answers a RateLimitedException as it would "
                    + (tally.share(Seen.NORMAL) > 0.9 ? "a success." : "any error."),
                "Let it out of the handler, or answer 429 with Retry-After. --refused-status names another status."));
  }

  private Criterion share(boolean byClient) {
    Span span = above.steady();
    double calls = Math.max(1, span.counts(method.name()).calls());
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
            () ->
                Math.abs(share - agentsShare()) > SHARE_TOLERANCE
                    ? new Diagnosis(
                        "The client's refusals are not all this limiter's, or not all of its reach the client.",
                        "Other guards on the request's path, and a gateway's limits and retries.")
                    : new Diagnosis(
                        "The limiter admits another rate than expected.",
                        "The admitted rate's criterion."));
  }

  private Criterion fast(PhaseRecord below) {
    // The network and the server's own work are not the limiter's to save, up to a point.
    long overhead =
        below.tally().latency().getValueAtPercentile(50)
            - below.whole().latency(method.name(), Histograms::all).getValueAtPercentile(50);
    long allowed =
        options
            .seconds(DrillOption.WITHIN)
            .map(ReadyMade::nanos)
            .orElse(ReadyMade.nanos(WITHIN_SECONDS) + Math.max(0, overhead));
    long p90 = tally.percentile(90, allowed, REFUSALS);
    findings.measure("refusalP90", "p90 of refusals", p90 / 1e6, "ms");
    return new Claim("limiter.fast", "Refusals come within " + Amounts.nanos((double) allowed))
        .judge(
            p90 <= allowed,
            "p90 " + Amounts.nanos((double) p90),
            () ->
                new Diagnosis(
                    "Refused requests queue for a thread, or do slow work on their way out.",
                    "maxWait against the server's threads, and what the handler or fallback does with a refusal."));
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
                        + " admits its permits in one go, and then refuses everything until they return.",
                    "TOKEN_BUCKET or LEAKY_BUCKET spreads them evenly."))
        : claim.judge(
            inBursts < 0.5,
            measured,
            () ->
                new Diagnosis(
                    "Calls reach the limiter in batches, or a window elsewhere is doing the refusing.",
                    "Pauses of the JVM, batching before the method, and other limits on the request's path."));
  }

  private Criterion agree(
      PhaseRecord draining, int callsPerRequest, boolean others, boolean visible) {
    Claim claim = new Claim("limiter.agree", "The client's counts agree with the agents'");
    if (above.rate() == 0 || others || callsPerRequest > 1) {
      return claim.skip(
          callsPerRequest > 1
              ? "a request makes " + callsPerRequest + " calls"
              : "the agents count traffic from elsewhere");
    }
    // Nothing was on its way at either end of these two phases.
    Outcomes agents = draining.whole().then(above.whole()).counts(method.name()).outcomes();
    long requests = draining.tally().requests() + tally.requests();
    long refusals = draining.tally().count(REFUSALS) + tally.count(REFUSALS);
    double tolerance = 2 + 0.01 * requests;
    return claim.judge(
        Math.abs(requests - agents.total()) <= tolerance
            && (!visible || Math.abs(refusals - agents.refused()) <= tolerance),
        "the client sent "
            + requests
            + " and saw "
            + refusals
            + " refused; the agents counted "
            + agents.total()
            + " and "
            + agents.refused(),
        () ->
            agents.total() > requests
                ? new Diagnosis(
                    "Something sends refused requests again, or other traffic has begun.",
                    "Retries in a gateway or in the method's caller.")
                : new Diagnosis(
                    "Some requests are answered or refused elsewhere: by an instance that the drill does not know, a cache, a gateway or another guard.",
                    "That every instance behind the URL is named with --agent."));
  }

  private double agentsShare() {
    return (double) counts.outcomes().refused() / Math.max(1, counts.calls());
  }
}
