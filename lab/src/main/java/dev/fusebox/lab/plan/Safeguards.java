package dev.fusebox.lab.plan;

import dev.fusebox.control.yaml.YamlWriter;
import dev.fusebox.lab.plan.input.PlanTargets;
import dev.fusebox.lab.plan.input.PlanTargets.Role;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.Demand;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Figure.Unit;
import dev.fusebox.lab.plan.model.Plan;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The Fusebox settings that keep today's fleet inside its safe rates through the failure. */
final class Safeguards {
  static final String BACKGROUND_SWITCH = "background";

  private static final Figure MOST_RETRIES = Figure.of(20, Unit.COUNT);
  private static final Figure TEN = Figure.of(10, Unit.COUNT);

  /** The rate limit for each instance. */
  final Figure limit;

  /** What the survivors admit between them. */
  final Figure admitted;

  /** The per cent of calls that may be retried. */
  final Figure retryBudget;

  /** Database calls at once on each instance, if the plan gives a pool. */
  final @Nullable Figure bulkhead;

  final PlanTargets targets;

  private final Plan plan;

  Safeguards(Assessment assessment, PlanTargets targets) {
    this.targets = targets;
    plan = assessment.plan;
    limit = limit(assessment);
    admitted = limit.times(assessment.failure.instances()).result();
    retryBudget =
        plan.failure()
            .retryAmplification()
            .minus(Figure.ONE)
            .times(Figure.of(100, Unit.COUNT))
            .roundedDown()
            .min(MOST_RETRIES);
    Figure pool = plan.fleet().connectionsPerInstance();
    Figure connections = plan.database().maxConnections();
    bulkhead =
        pool == null || connections == null
            ? pool
            : pool.min(connections.over(assessment.normal.instances()).roundedDown())
                .max(Figure.ONE);
  }

  /** A config file for the agent. */
  String yaml() {
    Map<String, Object> limiter = new LinkedHashMap<>();
    limiter.put("name", "requests");
    limiter.put("value", limit.decimal().toPlainString() + "/s");
    // A tenth of a second's worth: a whole second's would double the load when the failure begins.
    Figure burst = limit.over(TEN).roundedUp().max(TEN.min(limit.roundedUp()));
    limiter.put("burst", burst.decimal().toBigInteger());
    Map<String, Map<String, Object>> config = new LinkedHashMap<>();
    guard(config, Role.CRITICAL, "rateLimited", limiter);
    guard(config, Role.CRITICAL, "priority", "CRITICAL");
    guard(config, Role.NOT_CRITICAL, "rateLimited", limiter);
    guard(config, Role.NOT_CRITICAL, "priority", "LOW");
    guard(
        config,
        Role.RETRIED,
        "retry",
        retryBudget.isZero()
            ? Map.of("enabled", false)
            : Map.of("budget", retryBudget.decimal().toBigInteger()));
    if (bulkhead != null) {
      Map<String, Object> slots =
          new TreeMap<>(Map.of("name", "database", "value", bulkhead.decimal().toBigInteger()));
      guard(config, Role.DATABASE, "bulkhead", slots);
    }
    if (!plan.jobs().isEmpty()) {
      guard(config, Role.BACKGROUND, "switchable", BACKGROUND_SWITCH);
    }
    return YamlWriter.write(Map.of("targets", config));
  }

  private void guard(
      Map<String, Map<String, Object>> config, Role role, String section, Object value) {
    for (String pattern : targets.of(role)) {
      config.computeIfAbsent(pattern, unused -> new LinkedHashMap<>()).put(section, value);
    }
  }

  /** A share of the safe rate, or less if the database could not serve that much. */
  private static Figure limit(Assessment assessment) {
    Plan.Fleet fleet = assessment.plan.fleet();
    Figure limit = fleet.safeRate().times(fleet.limitFactor().min(fleet.reserve().rest()));
    Figure databaseRate = assessment.plan.database().safeRate();
    Demand failure = assessment.failure;
    if (databaseRate != null && !failure.databaseTotal().isZero()) {
      Figure perRequest = failure.databaseTotal().over(failure.demand()).as(Unit.COUNT);
      limit = limit.min(databaseRate.over(perRequest).over(failure.instances()));
    }
    return TEN.exceeds(limit) ? limit.result() : limit.roundedDown();
  }
}
