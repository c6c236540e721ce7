package dev.fusebox.lab.drill.ready.fallback;

import dev.fusebox.control.Histograms;
import dev.fusebox.control.TargetKind;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.drill.engine.TargetCounts;
import dev.fusebox.lab.drill.ready.BreakerRule;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillOptions;
import dev.fusebox.lab.drill.ready.DrillSpec;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.HealthyBaseline;
import dev.fusebox.lab.drill.ready.Outage;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import java.util.List;

/**
 * The fallback drill's checks of a target's answers while its dependency fails, and after it
 * recovers.
 */
final class FallbackCriteria {
  static final List<String> IDS =
      List.of(
          "fallback.enabled",
          "fallback.succeeds",
          "fallback.fast",
          "fallback.used",
          "fallback.marked",
          "fallback.independent",
          "fallback.recovers");

  private static final Claim INDEPENDENT =
      new Claim("fallback.independent", "The fallback does not touch the failed dependency");
  private static final double WITHIN_SECONDS = 0.2;
  private static final String NEVER_RAN = "the fallback never ran";
  private static final String UNSEEN = "the drill sends no requests, so it sees no answers";

  private final HealthyBaseline baseline;
  private final DrilledTarget target;
  private final DrillSpec spec;
  private final DrillOptions options;
  private final Findings findings;

  FallbackCriteria(HealthyBaseline baseline, DrillSpec spec, Findings findings) {
    this.baseline = baseline;
    this.target = baseline.target();
    this.spec = spec;
    this.options = spec.options();
    this.findings = findings;
  }

  /** Answers in {@code onset} must succeed, but are not timed: the first fallback loads classes. */
  void judgeFault(PhaseRecord onset, PhaseRecord failing) {
    findings.add(succeeds(onset, failing));
    findings.add(fast(failing));
    findings.add(target.isForeign() ? needed(failing) : used(failing));
    findings.add(marked(failing));
    findings.add(target.isForeign() ? addsNoCalls(failing) : independent(failing));
  }

  /** {@code recovered} says whether calls succeeded again before {@code recovering} ran out. */
  void judgeRecovery(boolean recovered, double allowed, PhaseRecord recovering, PhaseRecord after) {
    TargetCounts counts = after.whole().counts(target.names());
    // Some other fallback may have been marking the answers all along.
    double usual = baseline.record().tally().share(ClientOutcome.NORMAL);
    boolean back =
        recovered
            && counts.outcomes().ok() > 0
            && (target.isForeign()
                    ? counts.calls() - counts.outcomes().ok()
                    : counts.ownFallbacks())
                <= 0.1 * counts.calls()
            && after.tally().share(ClientOutcome.NORMAL) >= usual - 0.1;
    if (back) {
      findings.measure("timeToRecover", "Time to recover", recovering.seconds(), "s");
    }
    findings.add(
        new Claim(
                "fallback.recovers",
                "Normal answers return within "
                    + Amounts.seconds(allowed)
                    + " of the end of the fault")
            .judge(
                back,
                back
                    ? "after " + Amounts.seconds(recovering.seconds())
                    : counts.outcomes().ok()
                        + " of "
                        + counts.calls()
                        + " later calls ok"
                        + (spec.watching()
                            ? ""
                            : ", "
                                + Amounts.percent(after.tally().share(ClientOutcome.NORMAL))
                                + " of answers normal"),
                () ->
                    new Diagnosis(
                        "The application stays degraded: it caches the fallback's value, keeps a"
                            + " broken connection, or its breaker stays open.",
                        "Caches above the method, state that a failure leaves behind, and"
                            + " circuitBreaker.openFor.")));
  }

  private Criterion succeeds(PhaseRecord onset, PhaseRecord failing) {
    Claim claim = new Claim("fallback.succeeds", "Under the fault, every answer succeeds");
    if (spec.watching()) {
      return claim.skip(UNSEEN);
    }
    long all = onset.tally().count() + failing.tally().count();
    long good =
        onset.tally().count(ClientOutcome.NORMAL, ClientOutcome.DEGRADED)
            + failing.tally().count(ClientOutcome.NORMAL, ClientOutcome.DEGRADED);
    TargetCounts counts = onset.whole().then(failing.whole()).counts(target.names());
    Tally shown =
        failing.tally().share(ClientOutcome.NORMAL, ClientOutcome.DEGRADED) < 1
            ? failing.tally()
            : onset.tally();
    return claim.judge(
        good == all,
        good + " of " + all + (good == all ? "" : " (" + shown.endings() + ")"),
        () ->
            counts.ownFallbacks() < counts.calls()
                ? unanswered()
                : new Diagnosis(
                    "The fallback throws, or the caller cannot use what it returns.",
                    "The application's log: a null or an empty value is the usual reason."));
  }

  private Criterion fast(PhaseRecord failing) {
    long allowed = ReadyMadeDrill.nanos(options.seconds(DrillOption.WITHIN).orElse(WITHIN_SECONDS));
    Span span = failing.whole();
    Claim claim =
        new Claim("fallback.fast", "Answers come within " + Amounts.nanos((double) allowed));
    if (spec.watching() && span.counts(target.names()).ownFallbacks() == 0) {
      return claim.skip(NEVER_RAN);
    }
    long own = span.latency(target.names(), Histograms::fallback).getValueAtPercentile(99);
    long p99 =
        spec.watching()
            ? own + span.latency(target.names(), Histograms::failed).getValueAtPercentile(99)
            : failing.tally().percentile(99, allowed);
    findings.measure("fallbackP99", "p99 under the fault", p99 / 1e6, "ms");
    return claim.judge(
        p99 <= allowed,
        "p99 " + Amounts.nanos((double) p99),
        () -> {
          if (own > allowed / 2) {
            return new Diagnosis(
                "The fallback itself takes " + Amounts.nanos((double) own) + ".",
                "What it waits for: it should need no I/O.");
          }
          return span.counts(target.names()).retries() > 0
              ? new Diagnosis(
                  "Retries and their backoff run before the fallback.",
                  "retry.attempts and retry.backoff; an open breaker skips them.")
              : new Diagnosis(
                  "The time goes elsewhere in the request.",
                  "Compare the baseline's latency; --within sets another bound.");
        });
  }

  private Criterion used(PhaseRecord failing) {
    TargetCounts counts = failing.inForce().counts(target.names());
    // Without a pause in the traffic, a call can be counted in one sample and its fallback in the
    // next.
    double required = spec.watching() ? 0.98 * counts.calls() - 1 : counts.calls();
    return new Claim("fallback.used", "Every call is answered by the fallback")
        .judge(
            counts.ownFallbacks() > 0
                && counts.ownFallbacks()
                    >= Math.min(
                        required, (double) (counts.calls() - othersInFlight(failing, counts))),
            counts.ownFallbacks()
                + " of "
                + counts.calls()
                + (counts.stale() > 0 ? ", " + counts.stale() + " with a stale value" : ""),
            () ->
                counts.outcomes().ok() > counts.calls() / 2
                    ? new Diagnosis(
                        "The calls succeed in spite of the fault: the method catches the failure,"
                            + " or does not need this dependency.",
                        "Let the exception out, so that it is counted and the answer is marked; or"
                            + " name another with --dependency.")
                    : unanswered());
  }

  /** If no call of another library's guard succeeds, a good answer can only be a fallback's. */
  private Criterion needed(PhaseRecord failing) {
    TargetCounts counts = failing.inForce().counts(target.names());
    Claim claim =
        new Claim("fallback.used", "Every call fails or is refused, and is left to the fallback");
    if (BreakerRule.all(target).isEmpty()) {
      return claim.skip("only a breaker tells how a call ended");
    }
    return claim.judge(
        counts.calls() > 0 && counts.outcomes().ok() == 0,
        counts.endings(),
        () ->
            new Diagnosis(
                "The calls succeed in spite of the fault: the code inside the guard catches the"
                    + " failure, or does not need this dependency.",
                "Let the exception out, so that the breaker counts it; or name another with"
                    + " --dependency."));
  }

  /**
   * A fallback that the agent does not know shows as calls beyond those that the guard let through.
   */
  private Criterion addsNoCalls(PhaseRecord failing) {
    List<String> downstream = baseline.outage().downstream();
    if (downstream.isEmpty()) {
      return INDEPENDENT.skip("other code calls the same dependency");
    }
    Span healthy = baseline.record().whole();
    double usual =
        (double) healthy.counts(downstream).attempts() / healthy.counts(target.names()).sent();
    TargetCounts own = failing.inForce().counts(target.names());
    long calls = failing.inForce().counts(downstream).attempts();
    return INDEPENDENT.judge(
        calls - usual * own.sent() <= own.calls() / 2.0,
        Amounts.count(calls, "call") + " for the " + own.sent() + " that the guard let through",
        FallbackCriteria::dependent);
  }

  private static Diagnosis dependent() {
    return new Diagnosis(
        "The fallback needs what has just failed, so it fails or waits with it.",
        "Answer from a default, lastGood or another service. If that is not the dependency meant,"
            + " name it with --dependency.");
  }

  /** Other people's calls do not pause with the drill's. */
  private static long othersInFlight(PhaseRecord record, TargetCounts counts) {
    return counts.calls() > record.tally().requests() ? 2 : 0;
  }

  private Criterion marked(PhaseRecord failing) {
    Claim claim = new Claim("fallback.marked", "Every answer is marked as degraded");
    long marked = failing.tally().count(ClientOutcome.DEGRADED);
    long good = failing.tally().count(ClientOutcome.NORMAL, ClientOutcome.DEGRADED);
    if (spec.watching() || good == 0) {
      return claim.skip(spec.watching() ? UNSEEN : "no answer succeeded");
    }
    if (marked == 0 && options.text(DrillOption.FALLBACK_BODY).isEmpty()) {
      // The agent marks the answers of each server whose routes it sees.
      boolean knownServer =
          failing.whole().called().stream()
              .anyMatch(name -> TargetKind.of(name) == TargetKind.ROUTE);
      if (target.isForeign() || !knownServer) {
        return claim.skip(
            "the agent does not mark this "
                + (knownServer ? "library" : "server")
                + "'s answers; --fallback-body checks the body instead");
      }
    }
    // Requests that never get to the target, such as those that a cache answers, are rightly
    // normal.
    long due = Math.min(good, failing.whole().counts(target.names()).calls());
    return claim.judge(
        marked >= due,
        marked + " of " + good,
        () ->
            new Diagnosis(
                "No fallback ran, a proxy drops the "
                    + ClientOutcome.HEADER
                    + " header, or the fallback ran off the request's thread or after the response"
                    + " began.",
                "Call the instance directly with curl -i while a fault is in force."));
  }

  private Criterion independent(PhaseRecord failing) {
    Outage outage = baseline.outage();
    Span span = failing.inForce();
    List<String> touched = outage.touchedByFallback(span.last());
    // A fallback's call from another thread is not traced to it, but shows while the body is not
    // running.
    TargetCounts own = span.counts(target.names());
    Span healthy = baseline.record().whole();
    boolean onlyUser =
        healthy.counts(outage.downstream()).sent()
            <= 1.2 * healthy.counts(target.names()).sent() * outage.downstream().size() + 1;
    boolean unexplained =
        onlyUser
            && own.sent() == 0
            && span.counts(outage.downstream()).attempts() > own.calls() / 2;
    List<String> called = touched.isEmpty() && unexplained ? outage.downstream() : touched;
    if (called.isEmpty() && (own.ownFallbacks() == 0 || !outage.hasDependency())) {
      return INDEPENDENT.skip(
          own.ownFallbacks() == 0
              ? NEVER_RAN
              : "the target has not been seen to call a dependency");
    }
    return INDEPENDENT.judge(
        called.isEmpty(),
        called.isEmpty() ? "no such call" : "it calls " + String.join(", ", called),
        FallbackCriteria::dependent);
  }

  private Diagnosis unanswered() {
    if (target.isForeign()) {
      return new Diagnosis(
          "The application has no fallback for this failure, or its fallback answers with an"
              + " error.",
          "The fallback that it gives the library. --error injects another exception.");
    }
    if (target.kind() != TargetKind.METHOD) {
      return new Diagnosis(
          "The fixed answer does not stand in for this request, or its caller cannot use it.",
          "fallback.status and fallback.body; fallback.methods, if the request is no GET.");
    }
    return new Diagnosis(
        "The fallback does not answer this failure, or throws.",
        "fallback.on ("
            + target.text("fallback.on")
            + "), fallback.ignore, the type of its exception parameter, and whether"
            + " lastGood has a value for these arguments. --error injects another exception.");
  }
}
