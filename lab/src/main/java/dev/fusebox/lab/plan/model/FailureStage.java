package dev.fusebox.lab.plan.model;

import java.util.ArrayList;
import java.util.List;

/** A row of the joint-failure table: the load once one more thing has gone wrong. */
public record FailureStage(String label, Demand load, Figure jobsOnApp, Figure jobsOnDatabase) {
  /** The normal peak, and then each failure that the plan gives, on top of those before it. */
  public static List<FailureStage> of(Assessment assessment) {
    Plan plan = assessment.plan;
    Plan.Failure failure = plan.failure();
    Figure lost = failure.zonesLost();
    Figure retries = failure.retryAmplification();
    Figure warm = plan.mix() == null ? Figure.NONE : plan.mix().cacheHit();
    List<FailureStage> stages = new ArrayList<>();
    stages.add(new FailureStage("Normal peak", assessment.normal));
    if (!lost.isZero()) {
      String label = "+ " + lost + (lost.exceeds(Figure.ONE) ? " zones lost" : " zone lost");
      stages.add(new FailureStage(label, Demand.of(plan, lost, Figure.ONE, warm, Figure.NONE)));
    }
    if (retries.exceeds(Figure.ONE)) {
      stages.add(new FailureStage("+ retries", Demand.of(plan, lost, retries, warm, Figure.NONE)));
    }
    if (failure.cacheHit().compareTo(warm) != 0) {
      Demand cold = Demand.of(plan, lost, retries, failure.cacheHit(), Figure.NONE);
      stages.add(new FailureStage("+ cache hits at " + failure.cacheHit(), cold));
    }
    if (!failure.shed().isZero()) {
      stages.add(new FailureStage("+ " + failure.shed() + " shed", assessment.failure));
    }
    if (!plan.runningJobs().isEmpty()) {
      Background jobs = assessment.background;
      stages.add(
          new FailureStage("+ background work", assessment.failure, jobs.app(), jobs.database()));
    }
    return stages;
  }

  private FailureStage(String label, Demand load) {
    this(label, load, Figure.NO_RATE, Figure.NO_RATE);
  }

  public Figure onApp() {
    return load.demand().plus(jobsOnApp).result();
  }

  public Figure onDatabase() {
    return load.databaseTotal().plus(jobsOnDatabase).result();
  }
}
