package dev.fusebox.lab.drill.ready.knee;

import dev.fusebox.control.Latency;
import dev.fusebox.control.TargetKind;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillSpec;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.ReadyMadeDrill;
import dev.fusebox.lab.drill.ready.RequestPath;
import dev.fusebox.lab.drill.ready.TargetLimit;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import dev.fusebox.lab.drill.result.Knee;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Doubles the rate until latency or errors break their targets or a queue builds up, then halves
 * the gap until it is within a tenth. A step that breaks is tried again, since a compiler or a
 * collector can spoil one.
 */
public final class KneeDrill extends ReadyMadeDrill {
  private static final List<String> IDS =
      List.of("knee.meets", "knee.found", "knee.carries", "knee.limit");
  private static final double FIRST_RATE = 10;
  private static final double LOWEST_RATE = 1;
  private static final double MAX_RATE = 10_000;
  private static final double STEP_SECONDS = 5;
  private static final double PRECISION = 1.1;
  private static final double RESERVE_FACTOR = 0.65;
  private static final double LONGEST_REST = 60;

  private final List<Knee.Step> steps = new ArrayList<>();

  /** The targets on the request's path whose limits are in observe-only mode. */
  private final List<DrilledTarget> lifted = new ArrayList<>();

  private final double errorTarget = options.number(DrillOption.ERRORS).orElse(1.0);

  /** Others' calls while the drill sent nothing. Null if the agents count its calls apart. */
  private @Nullable Span otherTraffic;

  private long p99Target;
  private int instances;
  private double held;
  private @Nullable PhaseRecord highestHeld;
  private double broke;

  public KneeDrill(DrillSpec spec) {
    super(spec, IDS);
  }

  @Override
  protected void drill(PhaseRunner stage) {
    Optional<DrilledTarget> named =
        spec.target().isEmpty()
            ? Optional.empty()
            : Optional.of(
                find(stage, TargetKind.of(spec.target()) == TargetKind.ROUTE ? "" : "rateLimited"));
    double highest = options.rate(DrillOption.MAX_RATE).orElse(MAX_RATE);
    double first = Math.min(highest, options.rate(DrillOption.RATE).orElse(FIRST_RATE));

    PhaseRecord warmUp =
        named.isPresent()
            ? warmUpTo(named.get(), stage, first, 0, r -> true)
            : warmUp(stage, first, 0, r -> true);
    if (warmUp.tally().count(ClientOutcome.NORMAL, ClientOutcome.DEGRADED, ClientOutcome.REFUSED)
        == 0) {
      throw new CouldNotRun(
          "The request fails before any load: "
              + warmUp.tally().endings()
              + ". Check it with curl.");
    }
    if (!stage.isApart() || warmUp.whole().called().isEmpty()) {
      otherTraffic = stage.listen(1);
    }
    instances = busyInstances(warmUp.whole());
    // Its settings are read before its limits are lifted.
    Optional<DrilledTarget> route =
        named.filter(target -> target.kind() == TargetKind.ROUTE).or(() -> route(stage, warmUp));
    liftLimitsOnThePath(stage, warmUp);
    p99Target =
        options
            .seconds(DrillOption.P99)
            .map(ReadyMadeDrill::nanos)
            .orElse(
                Math.max(
                    nanos(0.2),
                    3 * warmUp.tally().latency(ClientOutcome.NORMAL).getValueAtPercentile(50)));
    stage
        .findings()
        .describe(
            "The targets are "
                + targets()
                + ". Degraded answers count as errors, and a rate at which latency keeps rising does not hold.");

    boolean found = search(stage, first, highest);
    Findings findings = stage.findings();
    Knee.Step last = steps.get(steps.size() - 1);
    findings.add(
        new Claim("knee.meets", "At a low rate, the application has " + targets())
            .judge(
                held > 0,
                held > 0
                    ? "up to " + Amounts.rate(held)
                    : "p99 "
                        + Amounts.number(Objects.requireNonNullElse(last.latency().p99(), 0.0))
                        + " ms and "
                        + Amounts.percent(last.errorPercent() / 100)
                        + " errors at "
                        + Amounts.rate(last.rate()),
                () ->
                    new Diagnosis(
                        "The request is too slow, or fails, even with no load.",
                        "The request by itself, and --p99 and --errors.")));
    PhaseRecord top = highestHeld;
    if (top != null) {
      new KneeCriteria(knee(found), options, findings)
          .judge(
              named
                  .map(List::of)
                  .orElseGet(
                      () -> lifted.stream().filter(m -> top.mostRequestsCall(m.name())).toList()),
              route,
              top);
    }
  }

  /** The route that serves the drill's requests, if the agents see it. */
  private static Optional<DrilledTarget> route(PhaseRunner stage, PhaseRecord warmUp) {
    return DrilledTarget.calledIn(
            stage,
            warmUp.whole(),
            stats ->
                stats.kind() == TargetKind.ROUTE
                    && warmUp.wasFollowedTo(stats.name())
                    && warmUp.mostRequestsCall(stats.name()))
        .stream()
        .findFirst();
  }

  private void liftLimitsOnThePath(PhaseRunner stage, PhaseRecord warmUp) {
    List<DrilledTarget> limited = DrilledTarget.limitedIn(stage, warmUp);
    List<String> path =
        RequestPath.among(limited.stream().map(DrilledTarget::name).toList(), warmUp, stage);
    for (DrilledTarget target : limited) {
      if (path.contains(target.name()) && !target.isForeign()) {
        lifted.add(target);
        for (TargetLimit limit : TargetLimit.all(target)) {
          standing.add(
              new Condition.Changed(target.signature(), limit.id() + ".observeOnly", "true"));
        }
        stage
            .findings()
            .describe(
                "The limits of "
                    + target.name()
                    + " are lifted for all its callers while the drill runs.");
      }
    }
  }

  /** Those that get a real part of the drill's load; all, if no target is on the request's path. */
  private int busyInstances(Span played) {
    Span others = otherTraffic;
    Span span = others == null ? played : played.everybody();
    List<String> called = span.called();
    List<Double> calls =
        span.last().members().keySet().stream()
            .map(
                member ->
                    called.stream()
                        .mapToDouble(
                            name ->
                                span.counts(member, name).calls()
                                    - (others == null
                                        ? 0
                                        : others.counts(member, name).calls()
                                            * span.seconds()
                                            / others.seconds()))
                        .reduce(0, Math::max))
            .toList();
    double most = Collections.max(calls);
    return (int) calls.stream().filter(count -> 10 * count >= most).count();
  }

  /** Says whether some rate broke the targets. */
  private boolean search(PhaseRunner stage, double first, double highest) {
    attempt(stage, first);
    while (broke == 0 && held < highest) {
      attempt(stage, Math.min(highest, 2 * held));
    }
    while (held == 0 && broke > LOWEST_RATE) {
      attempt(stage, Math.max(LOWEST_RATE, broke / 4));
    }
    while (held > 0 && broke > PRECISION * held) {
      attempt(stage, (held + broke) / 2);
    }
    // The user's own rate is not failed merely for lying in the gap that is left.
    options
        .rate(DrillOption.EXPECT_RATE)
        .filter(wanted -> held < wanted && wanted < broke)
        .ifPresent(wanted -> attempt(stage, wanted));
    return broke > 0;
  }

  private void attempt(PhaseRunner stage, double rate) {
    if (holds(stage, rate, false) || holds(stage, rate, true)) {
      held = rate;
    } else {
      broke = rate;
    }
  }

  private boolean holds(PhaseRunner stage, double rate, boolean again) {
    if (!steps.isEmpty() && !steps.get(steps.size() - 1).held()) {
      rest(stage, held > 0 ? held / 2 : LOWEST_RATE);
    }
    // A backlog of several times the target proves the point; more would only do harm.
    double hopeless = Math.max(20, rate * Math.max(1, 4 * p99Target / 1e9));
    double seconds = options.seconds(DrillOption.FOR).orElse(STEP_SECONDS);
    QueueTrend trend = new QueueTrend(rate, seconds);
    PhaseRecord record =
        stage.runAndSettle(
            phase(Amounts.rate(rate) + (again ? " again" : ""), seconds, rate)
                .telling(trend)
                .mayFallBehind()
                .until(r -> r.tally().pending() > hopeless));
    Tally tally = record.tally();
    double errorPercent = 100 * (1 - tally.share(ClientOutcome.NORMAL));
    boolean holds =
        tally.latency().getValueAtPercentile(99) <= p99Target
            && errorPercent <= errorTarget
            && !trend.isRising()
            && !tally.isBehind();
    if (holds) {
      // The warm-up's few requests may have missed some instances of a large fleet.
      instances = busyInstances(record.whole());
      highestHeld = record;

    } else if (again) {
      requireNoLimitToBlame(stage, record);
      requireApplicationToBlame(stage, tally, rate);
    }
    steps.add(new Knee.Step(rate, Latency.of(tally.latency()), errorPercent, holds));
    return holds;
  }

  /** A limit that could not be shown to be on the path was left in force, and is not the knee. */
  private void requireNoLimitToBlame(PhaseRunner stage, PhaseRecord record) {
    long bad = record.tally().count() - record.tally().count(ClientOutcome.NORMAL);
    for (DrilledTarget target : DrilledTarget.limitedIn(stage, record)) {
      long limited = record.counts(target.names()).outcomes().limited();
      if (100.0 * bad > errorTarget * record.tally().count()
          && 2 * limited >= bad
          && record.mostRequestsCall(target.name())) {
        throw new CouldNotRun(
            "The limit on "
                + target.name()
                + " refused calls at "
                + Amounts.rate(record.rate())
                + (target.isForeign()
                    ? ", and the drill cannot lift another library's limit. To find the knee beyond it, "
                    : ", and the drill cannot tell whether they were its own. Stop the other traffic, or ")
                + TargetLimit.howToLift(target));
      }
    }
  }

  private void requireApplicationToBlame(PhaseRunner stage, Tally tally, double rate) {
    try {
      tally.percentile(99, p99Target);
      if (tally.isBehind()) {
        throw tally.fellBehind();
      }
    } catch (CouldNotRun e) {
      stage.findings().knee(knee(false));
      throw new CouldNotRun(
          "The targets held up to "
              + Amounts.rate(held)
              + ", and "
              + Amounts.rate(rate)
              + " could not be tried. "
              + e.getMessage());
    }
  }

  /**
   * Lets a backlog drain and breakers close, so that one step's damage is not blamed on the next.
   */
  private void rest(PhaseRunner stage, double rate) {
    PhaseRecord record = stage.runAndSettle(phase("rest", 1, rate).mayFallBehind());
    awaitClosed(stage, record, rate, LONGEST_REST);
  }

  private Knee knee(boolean found) {
    double limit = held * options.number(DrillOption.RESERVE_FACTOR).orElse(RESERVE_FACTOR);
    return new Knee(
        found,
        instances,
        held,
        held / instances,
        limit / instances,
        limit,
        p99Target / 1e6,
        errorTarget,
        List.copyOf(steps),
        null);
  }

  private String targets() {
    return "a p99 of at most "
        + Amounts.nanos((double) p99Target)
        + " and at most "
        + Amounts.percent(errorTarget / 100)
        + " errors";
  }
}
