package dev.fusebox.lab.drill.ready.breaker;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetKind;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.ready.BreakerRule;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.HealthyBaseline;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import java.util.Optional;

/**
 * How many bad calls should open a breaker, and how many did.
 *
 * <p>The window already holds the baseline's successes, so the number is the least that brings the
 * window to {@code minCalls} and the bad share to the threshold. Calls that were on their way when
 * it opened are allowed for.
 */
public final class OpeningThreshold {
  /** A phase in which no call gets through for this long has nothing more to show. */
  private static final double STALL_SECONDS = 10;

  private final HealthyBaseline baseline;
  private final DrilledTarget target;
  private final BreakerRule rule;
  private final double lowPercent;
  private final double highPercent;
  private final double holdSeconds;
  private final Optional<Double> wanted;

  private record Range(long least, long most) {}

  /**
   * Takes the thresholds of which either may open it, and how long each bad call takes.
   *
   * @param wanted the user's own number
   */
  OpeningThreshold(
      HealthyBaseline baseline,
      BreakerRule rule,
      double percent,
      double otherPercent,
      double holdSeconds,
      Optional<Double> wanted) {
    this.baseline = baseline;
    this.rule = rule;
    this.target = baseline.target();
    this.lowPercent = Math.min(percent, otherPercent);
    this.highPercent = Math.max(percent, otherPercent);
    this.holdSeconds = holdSeconds;
    this.wanted = wanted;
  }

  /** The bad calls that open a window of this size, which holds so many good ones. */
  public static long callsToOpen(long good, long size, long minCalls, double percent) {
    long bad = Math.max(1, minCalls - good);
    // Good calls leave a full count window one for one.
    long whileGrowing =
        percent >= 100
            ? (good == 0 ? 0 : Long.MAX_VALUE)
            : (long) Math.ceil(good * percent / (100 - percent));
    long whenFull =
        size == Long.MAX_VALUE ? Long.MAX_VALUE : (long) Math.ceil(size * percent / 100);
    return Math.max(bad, Math.min(whileGrowing, whenFull));
  }

  /** Whether every instance has opened, or has had far more bad calls than it should need. */
  boolean isDecided(PhaseRecord record) {
    Span span = record.whole();
    double stall =
        STALL_SECONDS + baseline.othersOpenSeconds() + holdSeconds + 3 / baseline.callRate();
    return baseline.members().stream()
        .allMatch(
            member ->
                openedAt(span, member).isPresent()
                    || calls(span, member) > 1.5 * (expected(span, member).most + slack(record)) + 5
                    || (record.seconds() > stall && calls(span.tail(stall), member) == 0));
  }

  /** Whether it opened on every instance, early or late. */
  boolean opened(PhaseRecord record) {
    return baseline.members().stream()
        .allMatch(member -> openedAt(record.whole(), member).isPresent());
  }

  /** The most calls that an instance let through. */
  long calls(PhaseRecord record) {
    return baseline.members().stream()
        .mapToLong(member -> calls(record.whole(), member))
        .max()
        .orElse(0);
  }

  /** The seconds until the last instance opened. */
  double seconds(PhaseRecord record) {
    double start = record.steady().first().at();
    return baseline.members().stream()
        .mapToDouble(m -> Math.max(0, openedAt(record.whole(), m).orElse(start) - start))
        .max()
        .orElse(0);
  }

  Criterion judge(String id, String what, PhaseRecord record) {
    Span span = record.whole();
    String member =
        baseline.members().stream()
            .filter(m -> !isRight(record, m))
            .findFirst()
            .orElse(baseline.members().get(0));
    Range range = expected(span, member);
    long calls = calls(span, member);
    boolean opened = openedAt(span, member).isPresent();
    String number = range.least == range.most ? "" + range.most : range.least + " to " + range.most;
    return new Claim(
            id, "The breaker opens after " + number + " " + what + (range.most == 1 ? "" : "s"))
        .judge(
            isRight(record, member),
            (opened ? "open after " : "still closed after ")
                + calls
                + (baseline.members().size() > 1 ? " on " + member : "")
                + (opened && holdSeconds > 0 ? ", counting those on their way" : ""),
            () -> opened ? wrongMoment(calls < range.least) : stayedClosed(span, member));
  }

  private boolean isRight(PhaseRecord record, String member) {
    Span span = record.whole();
    Range range = expected(span, member);
    long calls = calls(span, member);
    long probes =
        span.transitions(member, target.name()).stream()
                .filter(t -> t.to() == BreakerState.HALF_OPEN)
                .count()
            * (long) rule.number("probes");
    // Traffic from elsewhere does not pause while the fault goes in, so its count is not exact.
    long early = record.rate() > 0 ? 0 : slack(record);
    return openedAt(span, member).isPresent()
        && calls >= range.least - early
        && calls <= range.most + slack(record) + probes;
  }

  private Range expected(Span span, String member) {
    if (wanted.isPresent()) {
      return new Range(wanted.get().longValue(), wanted.get().longValue());
    }
    BreakerStats before =
        span.first()
            .breaker(member, target.name())
            .orElseThrow(() -> new CouldNotRun("The breaker has gone."));
    if (rule.hasFixedWindow()) {
      return inFixedWindow(before);
    }
    long minCalls = (long) rule.number("minCalls");
    long alreadyBad =
        Math.round(before.calls() * Math.max(before.failureRate(), before.slowRate()) / 100);
    double window = rule.windowSeconds();
    if (window == 0) {
      long size = (long) rule.number("window");
      return new Range(
          Math.max(
              1, callsToOpen(before.calls() - alreadyBad, size, minCalls, lowPercent) - alreadyBad),
          callsToOpen(before.calls(), size, minCalls, highPercent));
    }
    // Good calls leave a time window as it slides: all of them may have, and none need have.
    double elapsed = openedAt(span, member).orElse(span.last().at()) - span.first().at();
    long staying =
        Math.min(
            before.calls() - alreadyBad,
            (long)
                (baseline.callRate()
                    * Math.max(0, Math.min(baseline.record().seconds(), 0.8 * window - elapsed))
                    / 2));
    long aWindowOfCalls = (long) Math.ceil(1.2 * window * baseline.callRate() * attempts());
    return new Range(
        Math.max(
            1,
            Math.min(callsToOpen(staying, Long.MAX_VALUE, 0, lowPercent), minCalls) - alreadyBad),
        Math.max(
            minCalls,
            Math.min(
                aWindowOfCalls,
                callsToOpen(before.calls(), Long.MAX_VALUE, minCalls, highPercent))));
  }

  /**
   * It is not known when a fixed window empties. That may take all the good calls away at once, or
   * the bad ones just before they would have been enough.
   */
  private Range inFixedWindow(BreakerStats before) {
    long minCalls = (long) rule.number("minCalls");
    if (rule.limitsNumberOfFailures()) {
      return new Range((long) rule.number("failures") + 1, 2 * rule.fewestCalls() - 1);
    }
    long aWindowOfCalls = (long) Math.ceil(1.2 * rule.windowSeconds() * baseline.callRate());
    // With several rules, the agent shows the window of only one.
    long good = BreakerRule.all(target).size() > 1 ? aWindowOfCalls : before.calls() + 1;
    return new Range(
        Math.min(minCalls, (long) (minCalls * lowPercent / 100) + 1),
        Math.min(aWindowOfCalls, callsToOpen(good, Long.MAX_VALUE, minCalls, highPercent))
            + minCalls);
  }

  /** The calls that can be on their way at once. */
  private long slack(PhaseRecord record) {
    double slowest =
        record.rate() > 0 ? record.tally().latency().getValueAtPercentile(100) / 1e9 : 0.2;
    return 1 + (long) Math.ceil(baseline.callRate() * Math.max(holdSeconds + 0.05, slowest));
  }

  private double attempts() {
    return target.enforces("retry") && !target.isForeign() ? target.number("retry.attempts") : 1;
  }

  private long calls(Span span, String member) {
    return baseline.outage().admitted(span.counts(member, target.names()));
  }

  private Optional<Double> openedAt(Span span, String member) {
    return span.transitions(member, target.name()).stream()
        .filter(t -> t.to() == BreakerState.OPEN)
        .map(Sample.Transition::at)
        .findFirst();
  }

  private Diagnosis wrongMoment(boolean early) {
    if (wanted.isPresent()) {
      return new Diagnosis(
          "The breaker's settings do not give the number that was expected.",
          "window, minCalls and failureRate: with a window full of successes it opens after window × failureRate failures.");
    }
    return new Diagnosis(
        early
            ? "Failures from elsewhere count towards this breaker."
            : "Some of the bad calls count as successes, or successes from elsewhere dilute them.",
        "Other methods that share its name, and whether the method catches some failures itself.");
  }

  private Diagnosis stayedClosed(Span span, String member) {
    Outcomes outcomes = span.counts(member, target.names()).outcomes();
    if (span.last().breaker(member, target.name()).filter(BreakerStats::forced).isPresent()) {
      return new Diagnosis(
          "The breaker is forced closed.",
          target.isForeign()
              ? "What in the application sets its state."
              : "fusebox breaker " + target.shellWord() + " reset");
    }
    if (wanted.isPresent() && outcomes.ok() == 0 && outcomes.ignored() == 0) {
      return wrongMoment(false);
    }
    if (target.isForeign() && outcomes.ok() + outcomes.ignored() > outcomes.total() / 2) {
      return new Diagnosis(
          outcomes.ignored() > 0
              ? "The breaker ignores this exception."
              : "The breaker takes the bad calls for successes: the code inside it catches the failure, or the library is not told of it.",
          (target.kind() == TargetKind.SENTINEL
                  ? "That the code reports its exceptions with Tracer.trace."
                  : "recordExceptions, ignoreExceptions, and any catch or fallback inside the breaker.")
              + " --error and --status inject another failure, and --dependency names another place.");
    }
    if (outcomes.ok() > outcomes.total() / 2) {
      return new Diagnosis(
          "The calls succeed in spite of the fault: the method catches the failure, or returns it as a value.",
          "Let the exception out and move the catch into a @Fallback, or judge the result with failWhen."
              + " If this dependency is optional, name another with --dependency.");
    }
    if (outcomes.ignored() > 0) {
      return new Diagnosis(
          "The breaker ignores this exception.",
          "circuitBreaker.ignore is " + target.text("circuitBreaker.ignore") + ".");
    }
    if (rule.windowSeconds() > 0
        && span.last()
            .breaker(member, target.name())
            .filter(b -> b.calls() < b.minCalls())
            .isPresent()) {
      return new Diagnosis(
          "Too few calls end within one window to reach minCalls.",
          "Lengthen the window, lower minCalls, or raise --rate.");
    }
    Optional<String> other =
        baseline.otherBreakers().stream()
            .map(DrilledTarget::name)
            .filter(name -> !span.last().isClosed(name))
            .findFirst();
    if (other.isPresent()) {
      return new Diagnosis(
          "The breaker of " + other.get() + " opens first, and keeps the calls away.",
          "Whether both breakers are needed; this one's window and minCalls.");
    }
    return new Diagnosis(
        "The calls fail, but the breaker does not count this failure.",
        (target.isForeign()
                ? "Which exceptions the library records."
                : "circuitBreaker.on is "
                    + target.text("circuitBreaker.on")
                    + "; see failWhen too.")
            + " --error and --status inject another failure.");
  }
}
