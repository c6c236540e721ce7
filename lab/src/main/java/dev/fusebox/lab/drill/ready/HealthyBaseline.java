package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Histograms;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.drill.engine.TargetCounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Measurements of a target while it is healthy, taken before the breaker and fallback drills inject
 * their faults.
 *
 * @param rate the requests a second to go on with
 * @param members the instances that get traffic
 * @param otherBreakers the other targets on the request's path that have a breaker
 */
public record HealthyBaseline(
    DrilledTarget target,
    double rate,
    PhaseRecord record,
    List<String> members,
    Outage outage,
    List<DrilledTarget> otherBreakers) {
  private static final double GENTLE_RATE = 5;
  private static final double USUAL_RATE = 20;
  private static final double SLOWEST_RATE = 0.2;
  private static final double SHARE_OF_A_LIMIT = 0.6;
  private static final double SECONDS = 3;

  /**
   * Warms up, chooses a rate that nothing on the request's path refuses, and measures.
   *
   * @param needed the calls a second that one instance must get for its guard to act
   */
  public static HealthyBaseline establish(
      ReadyMadeDrill drill,
      PhaseRunner stage,
      DrilledTarget target,
      String section,
      double needed) {
    int instances = target.byMember().size();
    Optional<Double> chosen = drill.options.rate(DrillOption.RATE);
    double gentle =
        TargetLimit.tightestWhenCold(target, 1)
            .map(limit -> Math.min(GENTLE_RATE, SHARE_OF_A_LIMIT * limit.perSecond()))
            .orElse(GENTLE_RATE);
    int urls = drill.spec.watching() ? 1 : drill.spec.requests().get(0).urls().size();
    PhaseRecord warmUp =
        drill.warmUpTo(
            target,
            stage,
            chosen.orElse(Math.max(gentle, Math.min(gentle * urls, urls))),
            BreakerRule.longestOpen(target) + 5 / gentle,
            r ->
                r.steady().counts(target.names()).calls() == 0
                    || isClosed(
                        r.steady().last(), target, r.steady().membersCalling(target.name())));

    Outage outage =
        new Outage(
            target,
            section,
            warmUp.whole(),
            drill.options,
            new DependencySearch(drill, stage, target));
    outage.downstream().forEach(stage::watch);
    if (!outage.isOnTarget()) {
      stage.watch(outage.pattern());
    }
    stage.findings().describe(outage.describe());

    double rate =
        drill.spec.watching()
            ? 0
            : chosen.orElseGet(() -> chooseRate(stage, target, warmUp, needed));
    PhaseRecord record =
        stage.runAndSettle(drill.phase("baseline", steadySeconds(drill, rate), rate));
    drill.requireReached(record, target);
    requireHealthy(target, record);
    List<String> members = record.whole().membersCalling(target.name());
    if (members.size() < instances) {
      List<String> idle =
          target.byMember().keySet().stream().filter(id -> !members.contains(id)).toList();
      stage
          .findings()
          .describe("Not judged, since they get no traffic: " + String.join(", ", idle) + ".");
    }
    List<DrilledTarget> breakers =
        DrilledTarget.calledIn(
            stage,
            record.whole(),
            stats -> stats.breaker() != null && !target.names().contains(stats.name()));
    HealthyBaseline baseline =
        new HealthyBaseline(
            target,
            rate,
            record,
            members,
            outage,
            record.whole().last().isOwn() ? breakers : List.of());
    baseline.otherBreakers.forEach(other -> stage.watch(other.signature()));
    if (target.isForeign() && !BreakerRule.all(target).isEmpty() && baseline.hasOtherCallers()) {
      throw CouldNotRun.sharedGuard(target.name());
    }
    return baseline;
  }

  /** How long to measure a steady state. */
  public static double steadySeconds(ReadyMadeDrill drill, double rate) {
    return drill
        .options
        .seconds(DrillOption.FOR)
        .orElse(rate > 0 ? Math.max(SECONDS, 4 / rate) : SECONDS);
  }

  /** The calls a second that each instance's target gets, on average. */
  public double callRate() {
    Span span = record.steady();
    return Math.max(1, record.whole().counts(target.names()).calls())
        / span.seconds()
        / members.size();
  }

  /**
   * How long to give the application to return to normal after a fault. Any other breaker that the
   * fault has opened keeps the probes away, or fails them, until it has closed too.
   */
  public double recoverySeconds(DrillOptions options, Sample atEndOfFault) {
    List<DrilledTarget> opened = new ArrayList<>(List.of(target));
    otherBreakers.stream()
        .filter(other -> !atEndOfFault.isClosed(other.name()))
        .forEach(opened::add);
    double probing =
        2
            + opened.stream()
                .flatMap(t -> BreakerRule.all(t).stream())
                .mapToDouble(rule -> rule.number("probes"))
                .sum();
    double slowest =
        record.whole().latency(target.names(), Histograms::ok).getValueAtPercentile(100) / 1e9;
    double open = opened.stream().mapToDouble(each -> longestOpen(each, atEndOfFault)).sum();
    return options
        .seconds(DrillOption.EXPECT_RECOVERY)
        .orElse(Math.ceil(open + 2 * (probing / callRate() + slowest) + 2));
  }

  /**
   * An open time that has grown during the fault may grow once more, by a probe that it still hit.
   */
  private double longestOpen(DrilledTarget guarded, Sample atEndOfFault) {
    return members.stream()
        .flatMap(member -> atEndOfFault.breaker(member, guarded.name()).stream())
        .mapToDouble(breaker -> breaker.nextOpenForMillis() / 1e3)
        .reduce(BreakerRule.longestOpen(guarded), Math::max);
  }

  /** Whether anybody but the drill has called the target. A change of settings would reach them. */
  public boolean hasOtherCallers() {
    return record.whole().othersCalls(target.names()) > 0;
  }

  /** How long the other breakers on the path may keep calls from the target. */
  public double othersOpenSeconds() {
    return otherBreakers.stream().mapToDouble(BreakerRule::longestOpen).sum();
  }

  public boolean isClosed(Sample sample) {
    return isClosed(sample, target, members);
  }

  private static boolean isClosed(Sample sample, DrilledTarget target, List<String> members) {
    return members.stream()
        .flatMap(m -> sample.breaker(m, target.name()).stream())
        .allMatch(b -> b.state() == BreakerState.CLOSED);
  }

  private static double chooseRate(
      PhaseRunner stage, DrilledTarget target, PhaseRecord warmUp, double needed) {
    Span span = warmUp.whole();
    int instances = span.membersCalling(target.name()).size();
    // About one request at a time, which even a server with one thread can take.
    double median = Math.max(1e-6, warmUp.tally().latency().getValueAtPercentile(50) / 1e9);
    double each = Math.max(needed, Math.min(USUAL_RATE, Math.max(GENTLE_RATE, 0.7 / median)));
    if (target.enforces("bulkhead")) {
      each = Math.min(each, SHARE_OF_A_LIMIT * target.number("bulkhead.value") / median);
    }
    double usual = each * instances;
    Map<DrilledTarget, Double> tooLow = new LinkedHashMap<>();
    for (DrilledTarget limited : DrilledTarget.limitedIn(stage, warmUp)) {
      long callsPerRequest = warmUp.callsPerRequest(limited.name());
      TargetLimit.tightestWhenCold(limited, instances)
          .map(limit -> SHARE_OF_A_LIMIT * limit.total(instances) / callsPerRequest)
          .filter(room -> room < usual)
          .ifPresent(room -> tooLow.put(limited, room));
    }
    List<String> path =
        RequestPath.among(
            tooLow.keySet().stream().map(DrilledTarget::name).toList(), warmUp, stage);
    double rate = usual;
    for (Map.Entry<DrilledTarget, Double> entry : tooLow.entrySet()) {
      DrilledTarget limited = entry.getKey();
      double room = entry.getValue();
      if (room >= rate
          || (!limited.name().equals(target.name()) && !path.contains(limited.name()))) {
        continue;
      }
      if (room < SLOWEST_RATE) {
        throw new CouldNotRun(
            "The limit on "
                + limited.name()
                + " lets too few calls through for this drill. If more calls do no harm, "
                + TargetLimit.howToLift(limited));
      }
      rate = room;
    }
    return rate;
  }

  private static void requireHealthy(DrilledTarget target, PhaseRecord record) {
    TargetCounts counts = record.whole().counts(target.names());
    Tally tally = record.tally();
    if (counts.outcomes().ok() < 0.9 * counts.calls()) {
      throw new CouldNotRun(
          target.name()
              + " is not healthy before any fault ("
              + counts.endings()
              + "). Look for a dependency that is down, a fault in force (fusebox fault list), a"
              + " forced breaker, or a rate that is too high.");
    }
    if (tally.count(ClientOutcome.NORMAL, ClientOutcome.DEGRADED) < 0.9 * tally.count()) {
      throw new CouldNotRun(
          "The request fails before any fault: "
              + tally.endings()
              + ". Check it with curl, or lower --rate.");
    }
  }
}
