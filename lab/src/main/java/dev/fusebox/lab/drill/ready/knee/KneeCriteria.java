package dev.fusebox.lab.drill.ready.knee;

import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillOptions;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.TargetLimit;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import dev.fusebox.lab.drill.result.Knee;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Recommends a rate limit from the measured knee, and compares the current limit with it. */
record KneeCriteria(Knee knee, DrillOptions options, Findings findings) {

  /** A limit on the request's path, and the requests a second that it lets all instances serve. */
  private record Today(DrilledTarget target, TargetLimit limit, double requests) {}

  /**
   * Adds the figures and criteria.
   *
   * @param limited the targets whose limits may be the request's
   * @param route the route that serves the request
   * @param sample a phase that shows how often a request calls each of them
   */
  void judge(List<DrilledTarget> limited, Optional<DrilledTarget> route, PhaseRecord sample) {
    Optional<Today> today = today(limited, sample);
    findings.knee(
        knee.withCommand(
            route
                .map(found -> limitOn(found, sample))
                .or(() -> today.filter(t -> !t.target.isForeign()).map(this::change))
                .orElse(null)));
    String atLeast = knee.found() ? "" : "at least ";
    findings.measure("safeRate", "Safe rate", knee.safeRate(), "/s");
    findings.measure(
        "limitPerInstance", "Limit to set on each instance", knee.limitPerInstance(), "/s");
    if (knee.instances() > 1) {
      findings.measure("sharedLimit", "Limit to set if shared", knee.sharedLimit(), "/s");
    }
    findings.conclude(
        "The safe rate is "
            + atLeast
            + Amounts.rate(knee.safeRate())
            + ". Set the limit to "
            + atLeast
            + Amounts.rate(knee.limitPerInstance())
            + (knee.instances() > 1
                ? " on each instance, or " + Amounts.rate(knee.sharedLimit()) + " shared."
                : "."));
    findings.add(
        new Claim("knee.found", "Some rate breaks the targets")
            .advise(
                knee.found(),
                knee.found()
                    ? "just above " + Amounts.rate(knee.safeRate())
                    : "they held at " + Amounts.rate(knee.safeRate()) + ", the highest tried",
                () ->
                    new Diagnosis(
                        "The application takes more than the drill offered, so its figures are lower bounds.",
                        "Raise --max-rate.")));
    options
        .rate(DrillOption.EXPECT_RATE)
        .ifPresent(
            wanted ->
                findings.add(
                    new Claim("knee.carries", "It carries " + Amounts.rate(wanted))
                        .judge(
                            knee.safeRate() >= wanted,
                            atLeast + Amounts.rate(knee.safeRate()),
                            () ->
                                new Diagnosis(
                                    knee.found()
                                        ? "Something saturates below that rate."
                                        : "The drill stopped at --max-rate.",
                                    "Which dependency's latency rises first on the dashboard, then the CPU and the pools."))));
    findings.add(compare(today));
  }

  /** A limit for each key bounds no total. */
  private Optional<Today> today(List<DrilledTarget> limited, PhaseRecord sample) {
    List<Today> limits = new ArrayList<>();
    for (DrilledTarget target : limited) {
      long callsPerRequest = sample.callsPerRequest(target.name());
      TargetLimit.all(target).stream()
          .filter(limit -> !limit.keyed())
          .forEach(
              limit ->
                  limits.add(
                      new Today(target, limit, limit.total(knee.instances()) / callsPerRequest)));
    }
    return limits.stream().min(Comparator.comparingDouble(Today::requests));
  }

  private Criterion compare(Optional<Today> limit) {
    Claim claim =
        new Claim("knee.limit", "Today's limit is near " + Amounts.rate(knee.sharedLimit()));

    if (limit.isEmpty()) {
      return claim.advise(
          false,
          "there is none",
          () ->
              new Diagnosis(
                  "No limit on the request's path bounds its total rate.",
                  "Add one: rateLimited=" + setting(knee.limitPerInstance()) + "."));
    }
    Today today = limit.get();
    findings.measure("currentLimit", "Today's limit", today.requests, "/s");
    boolean high = today.requests > knee.safeRate();
    String measured = Amounts.rate(today.requests) + " on " + today.target.name();
    if (high && !knee.found()) {
      return claim.skip(measured + ", which is above every rate tried");
    }
    return claim.advise(
        !high && today.requests >= knee.sharedLimit() / 2,
        measured + ", " + Amounts.percent(today.requests / knee.safeRate()) + " of the safe rate",
        () ->
            new Diagnosis(
                high
                    ? "The limit is far too high: the application breaks before it refuses anything."
                    : "The limit is far below what the application can take, so it may refuse needlessly.",
                change(today) + (high ? "" : ", unless the limit protects something else")));
  }

  /**
   * The command that changes the route's overall limit, or adds one beside its limits for each key.
   */
  private String limitOn(DrilledTarget route, PhaseRecord sample) {
    int limits = route.limiters().size();
    return today(List.of(route), sample)
        .map(this::change)
        .orElseGet(
            () ->
                command(
                    route,
                    limits == 0 ? "rateLimited" : "rateLimited." + (limits + 1),
                    knee.limitPerInstance()));
  }

  /** Scales the setting as it is written, so that sharing, cost and calls a request all count. */
  private String change(Today today) {
    double permits = today.limit.rate().perSecond() * knee.sharedLimit() / today.requests;
    String id = today.limit.id();
    return today.target.isForeign()
        ? "Set it to " + setting(permits) + " in the application's configuration"
        : command(today.target, id, permits)
            + (today.target.enforces(id) ? "" : " " + id + ".observeOnly=false");
  }

  private static String command(DrilledTarget target, String id, double perSecond) {
    return "fusebox set %s %s=%s".formatted(target.shellWord(), id, setting(perSecond));
  }

  private static String setting(double perSecond) {
    return Amounts.rate(perSecond).replace(",", "");
  }
}
