package dev.fusebox.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.yaml.YamlNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZoneLossTest {
  private static final CapacityPlan PLAN = Plans.example();
  private static final JsonNode JSON = PLAN.json();

  @ParameterizedTest
  @CsvSource({
    "holds, false",
    "firstToBreak, database",
    "normal.capacity, 6000",
    "normal.databaseReads, 360",
    "normal.databaseWrites, 1200",
    "normal.databaseTotal, 1560",
    "failure.capacity, 4000",
    "failure.demand, 4400",
    "failure.databaseReads, 3168",
    "failure.readAmplification, 8.8",
    "failure.databaseWrites, 1320",
    "failure.databaseDeficit, 988",
    "failure.databaseWithBackground, 5388",
    "failure.databaseDeficitWithBackground, 1888",
    "required.survivors, 11",
    "required.instances, 18",
    "required.headroom, 1600",
    "required.background, 1300",
    "required.connections, 900",
    "storage.rawGB, 614.4",
    "storage.onlineGB, 2764.8",
    "storage.backupsGB, 1843.2",
    "autoscaling.lagSeconds, 180",
    "autoscaling.backlog, 72000",
    "settings.limitPerInstance, 350"
  })
  void givesEachFigureExactly(String key, String expected) {
    assertThat(Plans.at(JSON, key)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "heavy rebuild, required.background, 2000",
    "heavy rebuild, required.headroom, 1600",
    "heavy rebuild, required.instances, 18",
    "heavy rebuild, required.shortfall, 400",
    "heavy rebuild, recommended.instances, 21",
    "empty caches, failure.databaseReads, 7920",
    "hot instance, failure.hottestInstance, 880",
    "hot instance, layers.hottestInstance.holds, false",
    "shed and pause both, failure.demand, 3080",
    "shed and pause both, failure.databaseTotal, 3141.6",
    "shed and pause both, holds, true",
    "shed and rebuild, failure.databaseWithBackground, 3641.6",
    "shed and rebuild, holds, false",
    "shed and catch up, failure.databaseWithBackground, 3541.6",
    "shed and catch up, holds, false",
    "jobs in turn, required.background, 500",
    "jobs in turn, background.recoverySeconds, 3000",
    "reserve on top, required.capacity, 7125",
    "reserve on top, required.survivors, 15",
    "reserve on top, required.instances, 24"
  })
  void answersEachWhatIf(String scenario, String key, String expected) {
    CapacityPlan chosen =
        CapacityPlan.of(YamlNode.read(Plans.EXAMPLE), List.of(), scenario, List.of());

    assertThat(Plans.at(JSON, "scenarios." + scenario + "." + key)).isEqualTo(expected);
    assertThat(Plans.at(chosen, key)).isEqualTo(expected);
  }

  @Test
  void showsItsArithmeticAndSaysThatItIsAModel() {
    assertThat(Plans.text(PLAN))
        .contains("4,400/s × 90% × 40% × 2", "11 ÷ 2, rounded up", "400/s + 500/s + 400/s")
        .contains("a model, not a drill", "Autoscaling saves none");
  }

  @Test
  void moreInstancesNeverHideTheDatabase() {
    CapacityPlan plan = Plans.example("fleet.instancesPerZone=6");

    assertThat(Plans.at(plan, "layers.application.holds")).isEqualTo("true");
    assertThat(Plans.at(plan, "firstToBreak")).isEqualTo("database");
    assertThat(plan.holds()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "fleet.zones=3, null",
    "database.maxConnections=899, connections",
    "storage.capacity=3TB, storage",
    "traffic.hottestInstance=12%, hottestInstance",
    "background.rebuild.app=801/s, application"
  })
  void anyOneLayerFailsAPlanThatOtherwiseHolds(String change, String layer) {
    CapacityPlan plan = Plans.example("fleet.instancesPerZone=6", "failure.cacheHit=95%", change);

    assertThat(Plans.at(plan, "firstToBreak")).isEqualTo(layer);
  }

  @Test
  void comparesEachWayOutAndFindsTheSmallestSetsThatHold() {
    assertThat(PLAN.waysOut)
        .map(way -> way.name() + (way.assessment().holds() ? ": holds" : ""))
        .containsExactly(
            "Add instances, to 18",
            "Shed 30%",
            "Pause rebuild and catchUp",
            "Run jobs one at a time",
            "Keep caches warm",
            "Add instances, to 18 + Keep caches warm: holds",
            "Shed 30% + Pause rebuild and catchUp: holds",
            "Shed 30% + Run jobs one at a time + Keep caches warm: holds");
  }

  @Test
  void theRunbookGoesInOrderInThePlansOwnFigures() {
    assertThat(Plans.text(PLAN))
        .containsSubsequence(
            "Stop blind retries",
            "from 4,400/s to 4,000/s",
            "Limit new work",
            "350/s",
            "Pause backfill",
            "stale",
            "never fake",
            "in steps",
            "Resume background work",
            "Do not restart");
  }

  @Test
  void theLimitDropsToWhatTheDatabaseCanServe() {
    assertThat(Plans.at(Plans.example("database.safeRate=1632/s"), "settings.limitPerInstance"))
        .isEqualTo("200");
  }
}
