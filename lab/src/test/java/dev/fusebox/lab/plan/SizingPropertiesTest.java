package dev.fusebox.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.plan.input.PlanTargets;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.Demand;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Layer.Kind;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SizingPropertiesTest {
  private static final int PLANS = 150;

  private final Random random = new Random(8);

  @Test
  void moreLoadNeverNeedsFewerInstances() {
    for (int i = 0; i < PLANS; i++) {
      Draft draft = randomPlan();
      Assessment before = draft.assess();
      long peak = (long) before.plan.traffic().peak().doubleValue();
      for (String more :
          List.of(
              "traffic.peak=" + (peak + random.nextInt(1, 500)) + "/s",
              "failure.retryAmplification=2",
              "failure.shed=0%",
              "background.extra.app=" + random.nextInt(2_000) + "/s")) {
        Assessment after = draft.with(List.of(more), "test").assess();

        assertThat(after.required.instances()).isGreaterThanOrEqualTo(before.required.instances());
        assertThat(after.recommended.instances())
            .isGreaterThanOrEqualTo(before.recommended.instances());
      }
    }
  }

  @Test
  void theRecommendedFleetHoldsAndOneFewerInEachZoneDoesNot() {
    for (int i = 0; i < PLANS; i++) {
      Draft draft = randomPlan();
      long perZone = draft.assess().recommended.instancesPerZone().decimal().longValueExact();

      assertThat(applicationHolds(draft, perZone)).isTrue();
      assertThat(perZone > 1 && applicationHolds(draft, perZone - 1)).isFalse();
    }
  }

  @Test
  void aPlanHoldsUpToItsHighestPeakAndNoFurther() {
    for (int i = 0; i < PLANS; i++) {
      Draft draft = randomPlan();
      long highest = draft.assess().highestPeak().roundedDown().decimal().longValueExact();

      assertThat(highest == 0 || holdsAt(draft, highest)).isTrue();
      assertThat(holdsAt(draft, highest + 1)).isFalse();
    }
  }

  @Test
  void theRecommendedLimitKeepsEveryLayerWithinItsSafeRate() {
    for (int i = 0; i < PLANS; i++) {
      Draft draft = randomPlan();
      Assessment assessment = draft.assess();
      Demand failure = assessment.failure;
      Figure admitted = new Safeguards(assessment, new PlanTargets(draft.tree())).admitted;

      assertThat(admitted).isLessThanOrEqualTo(failure.capacity());
      assertThat(failure.databaseTotal().times(admitted).over(failure.demand()))
          .isLessThanOrEqualTo(assessment.plan.database().safeRate());
    }
  }

  private static boolean holdsAt(Draft draft, long peak) {
    return draft.with(List.of("traffic.peak=" + peak + "/s"), "test").assess().holds();
  }

  private static boolean applicationHolds(Draft draft, long perZone) {
    Draft resized = draft.with(List.of("fleet.instancesPerZone=" + perZone), "test");
    return resized.assess().layer(Kind.APPLICATION).orElseThrow().holds();
  }

  /** Round figures, so that many plans fit exactly. */
  private Draft randomPlan() {
    int zones = random.nextInt(1, 6);
    String yaml =
        """
        fleet: {zones: %d, instancesPerZone: %d, safeRate: %d0/s, reserve: %d0%%, reserveOnTop: %b}
        traffic: {peak: %d00/s, reads: %d0%%, cacheHit: %d0%%}
        database: {safeRate: %d00/s}
        failure: {zonesLost: %d, retryAmplification: 1.%d, cacheHit: %d0%%, shed: %d0%%, jobsOneAtATime: %b}
        background: {one: {app: %d00/s, database: %d00/s}, other: {app: %d00/s}}
        """
            .formatted(
                zones,
                random.nextInt(1, 9),
                random.nextInt(1, 60),
                random.nextInt(6),
                random.nextBoolean(),
                random.nextInt(1, 90),
                random.nextInt(11),
                random.nextInt(11),
                random.nextInt(1, 90),
                random.nextInt(zones),
                random.nextInt(10),
                random.nextInt(11),
                random.nextInt(9),
                random.nextBoolean(),
                random.nextInt(20),
                random.nextInt(9),
                random.nextInt(9));
    return new Draft(YamlNode.parse(yaml, "random"), "random");
  }
}
