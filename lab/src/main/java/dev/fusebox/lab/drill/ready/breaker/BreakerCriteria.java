package dev.fusebox.lab.drill.ready.breaker;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetKind;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.TargetCounts;
import dev.fusebox.lab.drill.ready.BreakerRule;
import dev.fusebox.lab.drill.ready.DrillOptions;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.HealthyBaseline;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The breaker drill's checks of a circuit breaker's behaviour after it has opened. */
public final class BreakerCriteria {
  public static final List<String> IDS =
      List.of(
          "breaker.enabled",
          "breaker.opens",
          "breaker.silent",
          "breaker.probes",
          "breaker.reopens",
          "breaker.closes",
          "breaker.latency",
          "breaker.timeout",
          "breaker.slow-opens",
          "breaker.slow-closes");

  private static final long LATENCY_NOISE = TimeUnit.MILLISECONDS.toNanos(50);

  private final HealthyBaseline baseline;
  private final DrilledTarget target;
  private final BreakerRule rule;
  private final DrillOptions options;
  private final Findings findings;

  BreakerCriteria(
      HealthyBaseline baseline, BreakerRule rule, DrillOptions options, Findings findings) {
    this.rule = rule;
    this.baseline = baseline;
    this.target = baseline.target();
    this.options = options;
    this.findings = findings;
  }

  /** Whether every instance has been half-open, and has left that state. */
  boolean hasProbed(PhaseRecord record) {
    return baseline.members().stream()
        .allMatch(member -> afterProbing(record.whole(), member).isPresent());
  }

  /** Counts only between two samples that are both open, with no change of state near either. */
  void judgeSilence(Span span) {
    long leaked = 0;
    long refused = 0;
    double seconds = 0;
    List<Sample> samples = span.samples();
    for (String member : baseline.members()) {
      for (int i = 1; i < samples.size(); i++) {
        if (samples.get(i - 1).isSteadilyOpen(member, target.name())
            && samples.get(i).isSteadilyOpen(member, target.name())) {
          Span step = Span.between(samples.get(i - 1), samples.get(i));
          leaked += baseline.outage().reached(step, member);
          refused += step.counts(member, target.names()).outcomes().open();
          seconds += step.seconds();
        }
      }
    }
    Claim claim = new Claim("breaker.silent", "While it is open, the downstream receives nothing");
    boolean fallbackLeaks = !baseline.outage().touchedByFallback(span.last()).isEmpty();
    if (refused == 0 && leaked == 0) {
      findings.add(
          fallbackLeaks
              ? claim.judge(
                  false,
                  "no call came while it was open, but the fallback would have passed one on",
                  () -> leak(true))
              : claim.skip(
                  baseline.otherBreakers().isEmpty()
                      ? "it is open too briefly for a call to be seen meanwhile"
                      : "no call met it while it was open; another breaker may have refused them"
                          + " first"));
      return;
    }
    Span healthy = baseline.record().whole();
    List<String> downstream = baseline.outage().downstream();
    double usual =
        healthy.counts(downstream.isEmpty() ? target.names() : downstream).sent()
            / baseline.record().seconds();
    double whileOpen = leaked * baseline.members().size() / seconds;
    findings.measure(
        "downstreamDrop",
        "Drop in downstream traffic",
        100 * (1 - whileOpen / Math.max(usual, 1e-9)),
        "%");
    findings.add(
        claim.judge(
            leaked == 0,
            Amounts.count(leaked, "call")
                + " in "
                + Amounts.seconds(seconds / baseline.members().size())
                + ", against "
                + Amounts.rate(usual)
                + " before",
            () -> leak(fallbackLeaks)));
  }

  private static Diagnosis leak(boolean byFallback) {
    return byFallback
        ? new Diagnosis(
            "The fallback calls the dependency that failed.",
            "Let the fallback answer from a default, a cache or another service.")
        : new Diagnosis(
            "Another path calls the same dependency without passing this breaker: other code, or a"
                + " fallback that the agent does not know.",
            "The dashboard shows who calls it. Put them behind one breaker, or put the breaker on"
                + " the dependency.");
  }

  void judgeProbes(PhaseRecord record) {
    Span span = record.whole();
    long probes = (long) rule.number("probes");
    List<BreakerState> next =
        baseline.members().stream().flatMap(m -> afterProbing(span, m).stream()).toList();
    boolean closed = next.contains(BreakerState.CLOSED);
    boolean reopened = !closed && next.size() == baseline.members().size();
    long most = 0;
    for (String member : baseline.members()) {
      long rounds =
          span.transitions(member, target.name()).stream()
                  .filter(t -> t.to() == BreakerState.HALF_OPEN)
                  .count()
              + (span.first().is(member, target.name(), BreakerState.OPEN) ? 0 : 1);
      long admitted = baseline.outage().admitted(span.counts(member, target.names()));
      most = Math.max(most, (long) Math.ceil((double) admitted / Math.max(1, rounds)));
    }
    Claim claim =
        new Claim(
            "breaker.probes",
            "Half-open lets no more than " + Amounts.count(probes, "probe") + " through");
    findings.add(
        closed || most == 0
            ? claim.skip(
                closed
                    ? "it closed, so the calls after its probes got through too"
                    : "no probe was seen")
            : claim.judge(
                most <= probes,
                Amounts.count(most, "call") + " got through",
                () ->
                    new Diagnosis(
                        "The breaker was reset or changed while the fault was in force.",
                        "The breaker's log of transitions on the dashboard, and"
                            + " circuitBreaker.probes.")));

    findings.add(
        new Claim(
                "breaker.reopens",
                "It probes after "
                    + rule.text("openFor")
                    + (target.kind() == TargetKind.RESILIENCE4J
                        ? ", and failed probes reopen it"
                        : ", and a failed probe reopens it"))
            .judge(
                reopened,
                reopened
                    ? "half-open, then open"
                    : closed
                        ? "it closed under the fault"
                        : "no probe ended in " + Amounts.seconds(record.seconds()),
                () ->
                    closed
                        ? new Diagnosis(
                            "The probes succeeded without the dependency, or somebody reset the"
                                + " breaker.",
                            "A cache or a catch inside the method, and other methods that share the"
                                + " breaker's name.")
                        : new Diagnosis(
                            "The breaker is forced open, or calls no longer get as far as it.",
                            "fusebox status, and any guard or cache before the method.")));
  }

  /** Says whether it closed at all. */
  boolean judgeClosing(String id, String what, PhaseRecord record) {
    double allowed = baseline.recoverySeconds(options, record.whole().first());
    boolean closed = baseline.isClosed(record.steady().last());
    Outcomes outcomes = record.whole().counts(target.names()).outcomes();
    findings.add(
        new Claim(id, "It closes within " + Amounts.seconds(allowed) + " of the end of " + what)
            .judge(
                closed && record.seconds() <= allowed,
                (closed ? "closed after " : "not closed after ")
                    + Amounts.seconds(record.seconds()),
                () ->
                    outcomes.failed() + outcomes.timedOut() > 0
                        ? new Diagnosis(
                            "Probes go on failing after the fault has ended: the client does not"
                                + " recover by itself.",
                            "A connection, a pool slot or an error that the method keeps after a"
                                + " failure.")
                        : new Diagnosis(
                            "It stays open for longer than the time allowed, or its probes are"
                                + " slow.",
                            "circuitBreaker.openFor is "
                                + rule.text("openFor")
                                + "; see slowCall too.")));
    return closed;
  }

  /** Medians, since a few seconds of calls are too few for a p99. */
  void judgeLatency(PhaseRecord recovered) {
    long before = median(baseline.record(), Long.MAX_VALUE);
    long allowed = before + before / 2 + LATENCY_NOISE;
    long after = median(recovered, allowed);
    Outcomes outcomes = recovered.whole().counts(target.names()).outcomes();
    boolean succeeding = outcomes.ok() > 0 && outcomes.ok() >= 0.9 * outcomes.total();
    findings.measure("baselineMedian", "Median before", before / 1e6, "ms");
    findings.measure("recoveredMedian", "Median after", after / 1e6, "ms");
    findings.add(
        new Claim(
                "breaker.latency",
                "Calls succeed again, and latency returns to the baseline of "
                    + Amounts.nanos((double) before))
            .judge(
                succeeding && after <= allowed,
                "median "
                    + Amounts.nanos((double) after)
                    + ", "
                    + outcomes.ok()
                    + " of "
                    + outcomes.total()
                    + " calls ok",
                () ->
                    new Diagnosis(
                        "The outage left something behind: a backlog, leaked connections or a cold"
                            + " cache.",
                        "Pools and queues that the failure path does not release.")));
  }

  void judgeTimeout(PhaseRecord slow, double timeout) {
    Span span = slow.whole();
    Outcomes outcomes = span.counts(target.names()).outcomes();
    Histogram calls = span.latency(target.names(), Histograms::failed);
    double allowed = timeout + Math.max(0.15, timeout / 10);
    Claim claim =
        new Claim(
            "breaker.timeout",
            "The timeout of " + target.text("timeout.value") + " ends slow calls on time");
    double median = calls.getValueAtPercentile(50) / 1e9;
    TargetCounts counts = span.counts(target.names());
    // Another library's guard counts each attempt as a call.
    if (counts.retries() > 0 && !target.isForeign()) {
      // A call's latency holds all its attempts, and pauses of which only the bounds are known.
      double backoff = target.seconds("retry.backoff");
      double longestPause =
          Math.min(
              target.seconds("retry.maxBackoff"),
              1.25 * backoff * Math.pow(2, target.number("retry.attempts") - 2));
      double total = calls.getMean() * calls.getTotalCount() / 1e9;
      median = (total - counts.retries() * 0.75 * backoff) / counts.attempts();
      if (median > allowed && total / counts.attempts() - longestPause <= allowed) {
        findings.add(
            claim.skip(
                "the pauses between retries hide it, and others need the retries; --set retry=false"
                    + " shows it"));
        return;
      }
    }
    long bad = outcomes.timedOut() + outcomes.failed();
    // Loans of a database's connections succeed, and are not among the calls that the fault hit.
    long slowed = target.kind() == TargetKind.JDBC ? counts.injected() : bad + outcomes.ok();
    boolean counted = 2 * bad > slowed;
    String measured =
        !counted
            ? outcomes.ok() + " of " + outcomes.total() + " calls succeeded"
            : outcomes.timedOut() >= outcomes.failed()
                ? Amounts.count(outcomes.timedOut(), "call")
                    + " timed out after "
                    + Amounts.seconds(median)
                : "the client gave up first, after " + Amounts.seconds(median);
    if (counted) {
      findings.measure("timeoutMedian", "Slow calls ended after", median * 1000, "ms");
    }
    findings.add(
        claim.judge(
            counted && median <= allowed,
            measured,
            () ->
                counted
                    ? new Diagnosis(
                        "The body runs on after its deadline: it swallows the interrupt, or blocks"
                            + " where it cannot be woken.",
                        "Loops and catches around the call. @Bulkhead(isolation = THREAD_POOL) lets"
                            + " the caller walk away.")
                    : new Diagnosis(
                        "The code does not wait for this dependency, or catches its client's own,"
                            + " shorter timeout.",
                        "What it does with the reply; --dependency names another.")));
  }

  private long median(PhaseRecord record, long limit) {
    return record.rate() > 0
        ? record.tally().percentile(50, limit)
        : record.whole().latency(target.names(), Histograms::ok).getValueAtPercentile(50);
  }

  /** The state that followed the first half-open one; closed, too, if it closed with no probe. */
  private Optional<BreakerState> afterProbing(Span span, String member) {
    return span.transitions(member, target.name()).stream()
        .map(Sample.Transition::to)
        .dropWhile(state -> state == BreakerState.OPEN)
        .filter(state -> state != BreakerState.HALF_OPEN)
        .findFirst();
  }
}
