package dev.fusebox.lab.plan;

import dev.fusebox.lab.plan.input.PlanTargets.Role;
import dev.fusebox.lab.plan.model.Accesses;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Plan;
import dev.fusebox.lab.report.PlainText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to do under overload, in order and in the plan's own figures. */
final class Runbook {
  /** One thing to do, and the condition on which to stop and go no further. */
  record Step(String title, String action, String stop, List<String> commands) {}

  private static final Figure QUARTER = Figure.percent(25);

  private final Assessment assessment;
  private final Plan plan;
  private final Safeguards safeguards;

  private Runbook(Assessment assessment, Safeguards safeguards) {
    this.assessment = assessment;
    this.plan = assessment.plan;
    this.safeguards = safeguards;
  }

  static List<Step> of(Assessment assessment, Safeguards safeguards) {
    Runbook runbook = new Runbook(assessment, safeguards);
    List<Step> steps = new ArrayList<>(List.of(runbook.stopRetries(), runbook.limitWork()));
    boolean hasJobs = !assessment.plan.jobs().isEmpty();
    if (hasJobs) {
      steps.add(runbook.pauseJobs());
    }
    steps.add(runbook.serveStale());
    steps.add(runbook.restoreTraffic());
    if (hasJobs) {
      steps.add(runbook.resumeJobs());
    }
    return steps;
  }

  private Step stopRetries() {
    Figure demand = assessment.failure.demand();
    Figure firstTries = demand.over(plan.failure().retryAmplification());
    String gain =
        demand.exceeds(firstTries)
            ? "That takes demand from %s to %s.".formatted(demand, firstTries)
            : "The plan allows for none: each adds to the %s of demand.".formatted(demand);
    return new Step(
        "Stop blind retries",
        "Turn retries off, here and in the callers. " + gain,
        "Go no further if " + healthy() + ".",
        safeguards.targets.of(Role.RETRIED).stream()
            .map(
                method ->
                    "fusebox set " + PlainText.shellWord(method) + " retry.enabled=false --for 30m")
            .toList());
  }

  private Step limitWork() {
    return new Step(
        "Limit new work by tenant and class",
        ("Admit at most %s on each instance, %s on the %s that are left. Refuse what is not"
                + " critical first, and cap each tenant so that none takes it all.")
            .formatted(safeguards.limit, safeguards.admitted, assessment.failure.instances()),
        "Shed no more once " + healthy() + ". Never raise the limit to clear a queue.",
        List.of("fusebox shed LOW"));
  }

  private Step pauseJobs() {
    String jobs =
        plan.jobs().stream()
            .sorted(
                Comparator.comparing(Plan.Job::database).thenComparing(Plan.Job::app).reversed())
            .map(job -> "%s (%s, %s)".formatted(job.name(), job.app(), job.database()))
            .collect(Collectors.joining(", "));
    return new Step(
        "Pause backfill",
        "Pause the jobs that can wait, heaviest first. Each frees this much of the application and"
            + " of the database: "
            + jobs
            + ".",
        "Pause no more once " + healthy() + ".",
        List.of("fusebox switch " + Safeguards.BACKGROUND_SWITCH + " off"));
  }

  private Step serveStale() {
    Accesses accesses = assessment.failure.accesses();
    return new Step(
        "Serve stale values for optional reads",
        "Answer them from their last good values, marked as stale."
            + (accesses == null ? "" : " Reads put " + accesses.reads() + " on the database."),
        "Stop at authoritative reads, such as balances and stock: refuse them, never fake a success.",
        List.of());
  }

  private Step restoreTraffic() {
    Figure peak = plan.traffic().peak();
    Figure notCritical = plan.traffic().notCritical();
    String step = notCritical == null ? "" : " (" + peak.times(notCritical).times(QUARTER) + ")";
    return new Step(
        "Bring traffic back in steps",
        "As capacity returns and caches warm, let a quarter of what was shed%s back in at a time, up to %s."
            .formatted(step, peak),
        "Go back a step if database waits or the oldest job's age rise, or unless "
            + healthy()
            + ".",
        Stream.of(75, 50, 25, 0).map(percent -> "fusebox shed LOW --percent " + percent).toList());
  }

  private Step resumeJobs() {
    Figure app = plan.jobs().stream().map(Plan.Job::app).reduce(Figure.NO_RATE, Figure::max);
    Figure database =
        plan.jobs().stream().map(Plan.Job::database).reduce(Figure.NO_RATE, Figure::max);
    return new Step(
        "Resume background work last",
        ("Start one job at a time, and only with room for the largest: %s on the application and"
                + " %s on the database.")
            .formatted(app, database),
        "Pause it again if users' requests are refused, or database waits rise.",
        List.of("fusebox switch " + Safeguards.BACKGROUND_SWITCH + " on"));
  }

  private String healthy() {
    Figure database = plan.database().safeRate();
    return "every instance is under "
        + plan.fleet().safeRate()
        + (database == null ? "" : " and the database is under " + database);
  }
}
