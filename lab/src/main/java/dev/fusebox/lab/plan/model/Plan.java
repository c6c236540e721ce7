package dev.fusebox.lab.plan.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a plan file says, checked. A null part is one that the file leaves out. */
public record Plan(
    String name,
    Fleet fleet,
    Traffic traffic,
    @Nullable Mix mix,
    Database database,
    Failure failure,
    List<Job> jobs,
    @Nullable Storage storage,
    @Nullable Autoscaling autoscaling,
    List<Input> inputs) {

  public record Fleet(
      Figure zones,
      Figure instancesPerZone,
      Figure safeRate,
      Figure reserve,
      boolean reserveOnTop,
      Figure limitFactor,
      @Nullable Figure connectionsPerInstance) {}

  public record Traffic(
      Figure peak, @Nullable Figure notCritical, @Nullable Figure hottestInstance) {}

  /**
   * How requests turn into database accesses.
   *
   * @param calibration scales the accesses so that they match a measured total
   */
  public record Mix(
      Figure reads,
      Figure cacheHit,
      Figure queriesPerMiss,
      Figure accessesPerWrite,
      @Nullable Figure calibration) {}

  public record Database(@Nullable Figure safeRate, @Nullable Figure maxConnections) {}

  /** What goes wrong at once. If the file gives none, these values change nothing. */
  public record Failure(
      boolean given,
      Figure zonesLost,
      Figure retryAmplification,
      Figure cacheHit,
      Figure shed,
      boolean jobsOneAtATime) {}

  public record Job(
      String name, Figure app, Figure database, @Nullable Figure takes, boolean paused) {}

  public record Storage(
      Figure recordsPerDay,
      Figure recordSize,
      Figure retention,
      Figure index,
      Figure replicas,
      @Nullable Figure backups,
      @Nullable Figure logs,
      @Nullable Figure temporary,
      @Nullable Figure capacity) {}

  public record Autoscaling(
      Figure detect, Figure provision, Figure warmUp, @Nullable Figure requestDeadline) {
    public Figure lag() {
      return detect.plus(provision).plus(warmUp).result();
    }

    /** The requests that the fleet cannot serve before new instances do. */
    public Figure backlog(Demand load) {
      return lag().times(load.demand().minus(load.capacity())).as(Figure.Unit.COUNT).orZero();
    }
  }

  /** One value that went into the plan, and where it came from. */
  public record Input(String key, String value, boolean measured, String source) {}

  public List<Job> runningJobs() {
    return jobs.stream().filter(job -> !job.paused()).toList();
  }
}
