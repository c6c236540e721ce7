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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Measurements of a method while it is healthy, taken before the breaker and fallback drills inject
 * their faults.
 *
 * @param rate the requests a second to go on with
 * @param members the instances that get traffic
 */
public record HealthyBaseline(
    DrilledMethod method, double rate, PhaseRecord record, List<String> members, Outage outage) {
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
      DrilledMethod method,
      String section,
      double needed) {
    int instances = method.byMember().size();
    Optional<Double> chosen = drill.options.rate(DrillOption.RATE);
    double gentle =
        MethodLimit.tightest(method, 1)
            .map(limit -> Math.min(GENTLE_RATE, SHARE_OF_A_LIMIT * limit.perSecond()))
            .orElse(GENTLE_RATE);
    int urls = drill.spec.watching() ? 1 : drill.spec.requests().get(0).urls().size();
    PhaseRecord warmUp =
        drill.warmUpTo(
            method,
            stage,
            chosen.orElse(Math.max(gentle, Math.min(gentle * urls, urls))),
            method.seconds("circuitBreaker.openFor") + 5 / gentle,
            r ->
                r.steady().counts(method.name()).calls() == 0
                    || isClosed(
                        r.steady().last(), method, r.steady().membersCalling(method.name())));

    Outage outage = new Outage(method, section, warmUp.whole(), drill.options);
    outage.downstream().forEach(stage::watch);
    if (!outage.isOnMethod()) {
      stage.watch(outage.pattern());
    }
    stage.findings().describe(outage.describe());

    double rate =
        drill.spec.watching()
            ? 0
            : chosen.orElseGet(() -> chooseRate(drill, stage, method, warmUp, needed));
    PhaseRecord record =
        stage.runAndSettle(drill.phase("baseline", steadySeconds(drill, rate), rate));
    drill.requireReached(record, method);
    requireHealthy(method, record);
    List<String> members = record.whole().membersCalling(method.name());
    if (members.size() < instances) {
      List<String> idle =
          method.byMember().keySet().stream().filter(id -> !members.contains(id)).toList();
      stage
          .findings()
          .describe("Not judged, since they get no traffic: " + String.join(", ", idle) + ".");
    }
    return new HealthyBaseline(method, rate, record, members, outage);
  }

  /** How long to measure a steady state. */
  public static double steadySeconds(ReadyMadeDrill drill, double rate) {
    return drill
        .options
        .seconds(DrillOption.FOR)
        .orElse(rate > 0 ? Math.max(SECONDS, 4 / rate) : SECONDS);
  }

  /** The calls a second that each instance's method gets, on average. */
  public double callRate() {
    Span span = record.steady();
    return Math.max(1, record.whole().counts(method.name()).calls())
        / span.seconds()
        / members.size();
  }

  /** How long to give the application to return to normal after a fault. */
  public double recoverySeconds(DrillOptions options) {
    double probing =
        method.enforces("circuitBreaker") ? method.number("circuitBreaker.probes") + 2 : 2;
    double slowest =
        record.whole().latency(method.name(), Histograms::ok).getValueAtPercentile(100) / 1e9;
    double open = method.enforces("circuitBreaker") ? method.seconds("circuitBreaker.openFor") : 0;
    return options
        .seconds(DrillOption.EXPECT_RECOVERY)
        .orElse(Math.ceil(open + 2 * (probing / callRate() + slowest) + 2));
  }

  /** Whether anybody but the drill has called the method. A change of settings would reach them. */
  public boolean hasOtherCallers() {
    Span span = record.whole();
    return span.everybody().counts(method.name()).calls() > span.counts(method.name()).calls();
  }

  public boolean isClosed(Sample sample) {
    return isClosed(sample, method, members);
  }

  private static boolean isClosed(Sample sample, DrilledMethod method, List<String> members) {
    return members.stream()
        .flatMap(m -> sample.breaker(m, method.name()).stream())
        .allMatch(b -> b.state() == BreakerState.CLOSED);
  }

  private static double chooseRate(
      ReadyMadeDrill drill,
      PhaseRunner stage,
      DrilledMethod method,
      PhaseRecord warmUp,
      double needed) {
    Span span = warmUp.whole();
    int instances = span.membersCalling(method.name()).size();
    // About one request at a time, which even a server with one thread can take.
    double median = Math.max(1e-6, warmUp.tally().latency().getValueAtPercentile(50) / 1e9);
    double each = Math.max(needed, Math.min(USUAL_RATE, Math.max(GENTLE_RATE, 0.7 / median)));
    if (method.enforces("bulkhead")) {
      each = Math.min(each, SHARE_OF_A_LIMIT * method.number("bulkhead.value") / median);
    }
    double usual = each * instances;
    Map<DrilledMethod, Double> tooLow = new LinkedHashMap<>();
    for (DrilledMethod limited : DrilledMethod.limitedIn(stage, warmUp)) {
      long callsPerRequest = warmUp.callsPerRequest(limited.name());
      MethodLimit.tightest(limited, instances)
          .map(limit -> SHARE_OF_A_LIMIT * limit.total(instances) / callsPerRequest)
          .filter(room -> room < usual)
          .ifPresent(room -> tooLow.put(limited, room));
    }
    List<String> path =
        RequestPath.among(
            tooLow.keySet().stream().map(DrilledMethod::name).toList(), warmUp, stage);
    double rate = usual;
    for (Map.Entry<DrilledMethod, Double> entry : tooLow.entrySet()) {
      DrilledMethod limited = entry.getKey();
      double room = entry.getValue();
      if (room >= rate
          || (!limited.name().equals(method.name()) && !path.contains(limited.name()))) {
        continue;
      }
      if (room < SLOWEST_RATE) {
        throw new CouldNotRun(
            "The limit on "
                + limited.name()
                + " lets too few calls through for this drill. If more calls do no harm, lift it first:"
                + " fusebox set "
                + limited.shellWord()
                + " rateLimited.observeOnly=true --for 10m");
      }
      rate = room;
    }
    return rate;
  }

  private static void requireHealthy(DrilledMethod method, PhaseRecord record) {
    TargetCounts counts = record.whole().counts(method.name());
    Tally tally = record.tally();
    if (counts.outcomes().ok() < 0.9 * counts.calls()) {
      throw new CouldNotRun(
          method.name()
              + " is not healthy before any fault ("
              + counts.endings()
              + "). Look for a dependency that is down,"
              + " a fault in force (fusebox fault list), a forced breaker, or a rate that is too high.");
    }
    if (tally.count(ClientOutcome.NORMAL, ClientOutcome.DEGRADED) < 0.9 * tally.count()) {
      throw new CouldNotRun(
          "The request fails before any fault: "
              + tally.endings()
              + ". Check it with curl, or lower --rate.");
    }
  }
}
