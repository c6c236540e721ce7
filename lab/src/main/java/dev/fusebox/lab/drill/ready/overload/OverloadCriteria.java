package dev.fusebox.lab.drill.ready.overload;

import static dev.fusebox.lab.drill.engine.ClientOutcome.NORMAL;
import static dev.fusebox.lab.drill.engine.ClientOutcome.TIMED_OUT;
import static dev.fusebox.lab.drill.engine.ClientOutcome.UNANSWERED;

import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.TargetCounts;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillOptions;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import java.util.List;

/** The overload drill's checks: that a target stays both busy and quick, and refuses no more. */
final class OverloadCriteria {
  static final List<String> IDS =
      List.of(
          "overload.below",
          "overload.latency",
          "overload.goodput",
          "overload.shrunk-latency",
          "overload.shrunk-goodput",
          "overload.recovers");

  private static final double LEAST_GOODPUT = 0.8;
  private static final double MOST_REFUSED = 0.01;
  private static final String HOW_TO_GUARD =
      "Try an adaptive bulkhead: add --set bulkhead=200 --set bulkhead.adaptive=true to this"
          + " drill.";

  /** The two overloads, in their order. */
  enum Overload {
    DOUBLE_LOAD("twice the capacity", "At twice the capacity", "overload."),
    FEWER_WORKERS("a third of the workers", "With a third of the workers", "overload.shrunk-");

    final String phase;
    private final String when;
    private final String idPrefix;

    Overload(String phase, String when, String idPrefix) {
      this.phase = phase;
      this.when = when;
      this.idPrefix = idPrefix;
    }
  }

  private final DrilledTarget target;
  private final Findings findings;
  private final long boundNanos;

  OverloadCriteria(
      DrilledTarget target, PhaseRecord idle, DrillOptions options, Findings findings) {
    this.target = target;
    this.findings = findings;
    // The median, since one slow answer of a cold application would excuse any queue.
    long usual = idle.tally().latency(NORMAL).getValueAtPercentile(50);
    this.boundNanos = options.seconds(DrillOption.P99).map(ReadyMadeDrill::nanos).orElse(3 * usual);
  }

  double boundSeconds() {
    return boundNanos / 1e9;
  }

  void judgeLightLoad(PhaseRecord record) {
    judgeRefusals(
        new Claim("overload.below", "At half the capacity, at most 1% is refused"),
        record,
        new Diagnosis(
            "A fixed bulkhead or a limit on the request's path is below the drill's load.",
            "fusebox status shows which refuses. --capacity and --delay set a smaller load."));
  }

  void judgeRecovery(PhaseRecord record) {
    judgeRefusals(
        new Claim("overload.recovers", "After the overload, at most 1% is refused"),
        record,
        new Diagnosis(
            "The overload has left a guard closed, or the application broken.",
            "Whether a breaker has opened, and its openFor."));
  }

  /** The application may hide a refusal from its client, or fail for reasons of its own. */
  private void judgeRefusals(Claim claim, PhaseRecord record, Diagnosis why) {
    TargetCounts counts = record.counts(target.names());
    double share =
        Math.max(
            1 - record.tally().share(NORMAL),
            counts.outcomes().refused() / (double) Math.max(1, counts.calls()));
    findings.add(
        claim.judge(
            share <= MOST_REFUSED,
            Amounts.percent(share) + " (" + record.tally().endings() + ")",
            () -> why));
  }

  /** {@code possible} is the calls a second that the workers could serve. */
  void judge(Overload overload, PhaseRecord record, double possible) {
    long p99 = record.tally().percentile(99, boundNanos, NORMAL, TIMED_OUT, UNANSWERED);
    findings.add(
        latency(overload)
            .judge(p99 <= boundNanos, "p99 " + Amounts.nanos((double) p99), this::queues));

    Span span = record.steady();
    double served = span.counts(target.names()).outcomes().ok() / span.seconds();
    boolean first = overload == Overload.DOUBLE_LOAD;
    findings.measure(first ? "overloadP99" : "shrunkP99", overload.when + ": p99", p99 / 1e6, "ms");
    findings.measure(first ? "goodput" : "shrunkGoodput", overload.when + ": served", served, "/s");
    findings.add(
        new Claim(
                overload.idPrefix + "goodput",
                overload.when + ", it serves at least 80% of " + Amounts.rate(possible))
            .judge(served >= LEAST_GOODPUT * possible, Amounts.rate(served), this::servesTooFew));
  }

  private Diagnosis servesTooFew() {
    return isAdaptive()
        ? new Diagnosis(
            "Something slower than the drill's workers holds the calls back, such as the"
                + " application's own processor, or another guard.",
            "Whether it can serve this rate at all. A longer --delay lowers the rate.")
        : new Diagnosis(
            "The workers are idle, or serve calls that have been given up: a guard admits too few,"
                + " or only a timeout ends the wait.",
            HOW_TO_GUARD);
  }

  private boolean isAdaptive() {
    return target.enforces("bulkhead") && target.text("bulkhead.adaptive").equals("true");
  }

  /** Fails an overload that was stopped early, since requests kept piling up. */
  void judgePileUp(Overload overload, PhaseRecord record) {
    long slowest = record.tally().latency().getMaxValue();
    findings.add(
        latency(overload)
            .judge(
                false,
                "requests piled up and took up to "
                    + Amounts.nanos((double) slowest)
                    + ", so the drill stopped",
                this::queues));
  }

  private Claim latency(Overload overload) {
    return new Claim(
        overload.idPrefix + "latency",
        overload.when
            + ", admitted requests have a p99 within "
            + Amounts.nanos((double) boundNanos));
  }

  private Diagnosis queues() {
    if (!target.enforces("bulkhead")) {
      return new Diagnosis("No bulkhead bounds the calls that wait for a worker.", HOW_TO_GUARD);
    }
    return isAdaptive()
        ? new Diagnosis(
            "Requests wait in the bulkhead's own queue, for retries, or elsewhere in the server.",
            "bulkhead.queue, bulkhead.maxWait, any retry, and the server's threads.")
        : new Diagnosis(
            "The bulkhead's fixed size admits more calls than these workers can serve in time.",
            HOW_TO_GUARD);
  }
}
