package dev.fusebox.lab.plan;

import java.util.ArrayList;
import java.util.List;

/** A row of the joint-failure table: the load once one more thing has gone wrong. */
record Stage(String label, Load load, Figure jobsOnApp, Figure jobsOnDatabase) {
  /** The normal peak, and then each failure that the plan gives, on top of those before it. */
  static List<Stage> of(Assessment assessment) {
    Plan plan = assessment.plan;
    Plan.Failure failure = plan.failure();
    Figure lost = failure.zonesLost();
    Figure retries = failure.retryAmplification();
    Figure warm = plan.mix() == null ? Figure.NONE : plan.mix().cacheHit();
    List<Stage> stages = new ArrayList<>();
    stages.add(new Stage("Normal peak", assessment.normal));
    if (!lost.isZero()) {
      String label = "+ " + lost + (lost.exceeds(Figure.ONE) ? " zones lost" : " zone lost");
      stages.add(new Stage(label, Load.of(plan, lost, Figure.ONE, warm, Figure.NONE)));
    }
    if (retries.exceeds(Figure.ONE)) {
      stages.add(new Stage("+ retries", Load.of(plan, lost, retries, warm, Figure.NONE)));
    }
    if (failure.cacheHit().compareTo(warm) != 0) {
      Load cold = Load.of(plan, lost, retries, failure.cacheHit(), Figure.NONE);
      stages.add(new Stage("+ cache hits at " + failure.cacheHit(), cold));
    }
    if (!failure.shed().isZero()) {
      stages.add(new Stage("+ " + failure.shed() + " shed", assessment.failure));
    }
    if (!plan.runningJobs().isEmpty()) {
      Background jobs = assessment.background;
      stages.add(new Stage("+ background work", assessment.failure, jobs.app(), jobs.database()));
    }
    return stages;
  }

  private Stage(String label, Load load) {
    this(label, load, Figure.NO_RATE, Figure.NO_RATE);
  }

  Figure onApp() {
    return load.demand().plus(jobsOnApp).result();
  }

  Figure onDatabase() {
    return load.databaseTotal().plus(jobsOnDatabase).result();
  }
}
