package dev.fusebox.lab.plan;

import dev.fusebox.lab.plan.model.Accesses;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.Demand;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Figure.Unit;
import dev.fusebox.lab.plan.model.Plan;
import dev.fusebox.lab.plan.model.Sizing;
import dev.fusebox.lab.plan.model.Space;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists the named figures of an assessment, so that the report's tables and its JSON show the same
 * ones.
 */
final class NamedFigures {
  /** The table in which a line is shown. */
  enum Topic {
    LOAD,
    ACCESSES,
    FLEET,
    STORAGE,
    AUTOSCALING
  }

  /** A figure with its JSON key, such as {@code failure.demand}, and its label. */
  record Line(Topic topic, String key, String label, Figure figure) {}

  private final Assessment assessment;
  private final Plan plan;
  private final List<Line> lines = new ArrayList<>();

  private NamedFigures(Assessment assessment) {
    this.assessment = assessment;
    this.plan = assessment.plan;
  }

  static List<Line> of(Assessment assessment) {
    NamedFigures ledger = new NamedFigures(assessment);
    ledger.load("normal", "Normal", assessment.normal);
    if (assessment.plan.failure().given()) {
      ledger.load("failure", "Failure", assessment.failure);
      ledger.failure();
    }
    ledger.sizing("required", "Required", assessment.required);
    ledger.sizing("recommended", "Recommended", assessment.recommended);
    ledger.connections();
    ledger.storage();
    ledger.autoscaling();
    return List.copyOf(ledger.lines);
  }

  private void load(String key, String label, Demand load) {
    add(Topic.LOAD, key + ".instances", label + ": instances", load.instances());
    add(Topic.LOAD, key + ".capacity", label + ": capacity", load.capacity());
    add(Topic.LOAD, key + ".demand", label + ": demand", load.demand());
    Accesses accesses = load.accesses();
    if (accesses != null) {
      add(Topic.ACCESSES, key + ".databaseReads", label + ": reads", accesses.reads());
      add(Topic.ACCESSES, key + ".databaseWrites", label + ": writes", accesses.writes());
      add(Topic.ACCESSES, key + ".databaseTotal", label + ": all accesses", accesses.total());
      Figure perRequest = accesses.total().over(load.demand()).as(Unit.COUNT);
      add(Topic.ACCESSES, key + ".accessesPerRequest", label + ": for each request", perRequest);
    }
  }

  private void failure() {
    Demand load = assessment.failure;
    Figure deficit = load.demand().minus(load.capacity()).orZero();
    add(Topic.LOAD, "failure.deficit", "Failure: demand over capacity", deficit);
    Figure each = load.demand().over(load.instances()).result();
    add(Topic.LOAD, "failure.perInstance", "Failure: on the average instance", each);
    Figure share = plan.traffic().hottestInstance();
    if (share != null) {
      Figure hottest = load.demand().times(share).result();
      add(Topic.LOAD, "failure.hottestInstance", "Failure: on the hottest instance", hottest);
    }
    Plan.Mix mix = plan.mix();
    Accesses before = assessment.normal.accesses();
    Accesses after = load.accesses();
    if (mix != null && before != null && after != null) {
      if (!before.reads().isZero()) {
        Figure times = after.reads().over(before.reads()).as(Unit.COUNT);
        add(Topic.ACCESSES, "failure.readAmplification", "Failure: reads, times normal", times);
      }
      Figure bound = Accesses.of(mix, load.demand(), Figure.NONE).reads();
      add(Topic.ACCESSES, "failure.databaseReadsUpperBound", "Reads if no cache hits", bound);
      database(after.total());
    }
  }

  private void database(Figure total) {
    Figure safeRate = plan.database().safeRate();
    if (safeRate != null) {
      Figure deficit = total.minus(safeRate).orZero();
      add(Topic.ACCESSES, "failure.databaseDeficit", "Failure: over the safe rate", deficit);
    }
    if (plan.jobs().isEmpty()) {
      return;
    }
    Figure jobs = assessment.background.database();
    Figure withJobs = assessment.databaseWithBackground();
    add(Topic.ACCESSES, "failure.databaseBackground", "Background work", jobs);
    add(Topic.ACCESSES, "failure.databaseWithBackground", "Failure with background work", withJobs);
    if (safeRate != null) {
      add(
          Topic.ACCESSES,
          "failure.databaseDeficitWithBackground",
          "With it, over the safe rate",
          withJobs.minus(safeRate).orZero());
    }
  }

  private void sizing(String key, String label, Sizing sizing) {
    add(Topic.FLEET, key + ".capacity", label + ": surviving capacity", sizing.capacity());
    add(Topic.FLEET, key + ".survivors", label + ": surviving instances", sizing.survivors());
    add(
        Topic.FLEET,
        key + ".instancesPerZone",
        label + ": in each zone",
        sizing.instancesPerZone());
    add(Topic.FLEET, key + ".instances", label + ": instances", sizing.instances());
    add(Topic.FLEET, key + ".headroom", label + ": headroom", sizing.headroom());
    if (!plan.jobs().isEmpty()) {
      add(Topic.FLEET, key + ".background", "Background work", assessment.background.app());
      add(Topic.FLEET, key + ".shortfall", "Background work over the headroom", sizing.shortfall());
    }
    add(Topic.FLEET, key + ".connections", label + ": connections", sizing.connections());
  }

  private void connections() {
    Figure recovery = assessment.background.recovery();
    add(Topic.FLEET, "background.recoverySeconds", "Background work is done after", recovery);
    Figure pool = plan.fleet().connectionsPerInstance();
    if (pool == null) {
      return;
    }
    Figure today = assessment.normal.instances().times(pool).result();
    add(Topic.FLEET, "normal.connections", "Connections today", today);
    Figure limit = plan.database().maxConnections();
    if (limit != null) {
      Figure instances = assessment.recommended.instances();
      add(Topic.FLEET, "connections.limit", "The database's connection limit", limit);
      add(
          Topic.FLEET,
          "connections.shortfall",
          "Over it, with " + instances + " instances",
          instances.times(pool).minus(limit).orZero());
      add(
          Topic.FLEET,
          "connections.largestPool",
          "Largest pool for " + instances + " instances",
          limit.over(instances).roundedDown());
    }
  }

  private void storage() {
    Space space = assessment.space;
    if (space != null) {
      add(Topic.STORAGE, "storage.rawGB", "Raw data", space.raw());
      add(Topic.STORAGE, "storage.onlineGB", "Online, with indexes and replicas", space.online());
      add(Topic.STORAGE, "storage.backupsGB", "Apart: backups", space.backups());
      add(Topic.STORAGE, "storage.logsGB", "Apart: logs", space.logs());
      add(Topic.STORAGE, "storage.temporaryGB", "Apart: temporary space", space.temporary());
      add(Topic.STORAGE, "storage.capacityGB", "Capacity", space.capacity());
    }
  }

  private void autoscaling() {
    Plan.Autoscaling scaling = plan.autoscaling();
    if (scaling != null) {
      Figure lag = scaling.lag();
      Figure backlog = scaling.backlog(assessment.failure);
      add(Topic.AUTOSCALING, "autoscaling.lagSeconds", "Until a new instance serves", lag);
      add(Topic.AUTOSCALING, "autoscaling.backlog", "Requests piled up by then", backlog);
    }
  }

  private void add(Topic topic, String key, String label, @Nullable Figure figure) {
    if (figure != null) {
      lines.add(new Line(topic, key, label, figure));
    }
  }
}
