package dev.fusebox.lab.drill.ready;

import static dev.fusebox.lab.drill.result.Criterion.Status.FAILED;
import static dev.fusebox.lab.drill.result.Criterion.Status.PASSED;
import static dev.fusebox.lab.drill.result.Criterion.Status.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.DrillReport;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.drill.result.Knee;
import dev.fusebox.lab.drill.simulation.Service;
import dev.fusebox.lab.drill.simulation.World;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.Section;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KneeDrillTest {
  private final World world = new World();

  @Test
  void itFindsTheCapacityBeyondTodaysLimitAndPutsTheLimitBack() {
    Service service = world.service("rateLimited.value=130/s").carrying(200);

    DrillResult result = world.drill("knee");

    assertThat(result.criteria()).allMatch(c -> c.status() == Criterion.Status.PASSED);
    assertThat(result.knee().safeRate()).isBetween(185.0, 210.0);
    assertThat(result.knee().limitPerInstance())
        .isCloseTo(0.65 * result.knee().safeRate(), within(0.01));
    world.sleep(2_000_000);
    assertThat(service.agent.live("rateLimited.observeOnly")).isEmpty();
  }

  @Test
  void itEndsWithTheCommandThatSetsItsLimitOnTheRoute() {
    IntStream.range(0, 2).forEach(i -> world.service("rateLimited.value=5000/s").carrying(100));
    DrillResult result = world.drill("knee");
    String command = "fusebox set 'route:GET /points/{id}' rateLimited=65/s";
    assertThat(result.knee().command()).isEqualTo(command);
    List<Section> sections = DrillReport.of(result, null).sections();
    assertThat(sections.get(sections.size() - 1).blocks())
        .last()
        .isEqualTo(new Block.Code("sh", command));
  }

  @Test
  void onAServerWithNoRoutesTheCommandChangesTodaysLimit() {
    world.service("rateLimited.value=5000/s").carrying(100).agent.marksAnswers = false;
    assertThat(world.drill("knee").knee().command())
        .isEqualTo("fusebox set " + Service.METHOD + " rateLimited=65/s");
  }

  @Test
  void aFleetsKneeIsDividedAmongItsInstances() {
    IntStream.range(0, 2).forEach(i -> world.service("rateLimited.value=60/s").carrying(100));
    Knee knee = world.drill("knee").knee();
    assertThat(knee.safeRatePerInstance()).isBetween(92.0, 105.0);
    assertThat(knee.sharedLimit()).isEqualTo(2 * knee.limitPerInstance());
  }

  @ParameterizedTest
  @CsvSource({"1000/s, far too high", "20/s, far below"})
  void itSaysWhenTodaysLimitIsFarFromTheKnee(String limit, String cause) {
    world.service("rateLimited.value=" + limit).carrying(200);
    assertThat(world.drill("knee").criteria(WARNING))
        .singleElement()
        .satisfies(c -> assertThat(c.cause()).contains(cause));
  }

  @ParameterizedTest
  @CsvSource({"expectRate=300/s, knee.carries", "p99=1ms, knee.meets"})
  void aTargetThatIsOutOfReachFails(String option, String failed) {
    world.service("rateLimited.value=130/s").carrying(200);
    assertThat(World.ids(world.drill("knee", option), FAILED)).containsExactly(failed);
  }

  @Test
  void aLimitThatOnlyOthersMeetIsNeitherLiftedNorTodaysLimit() {
    Service service = world.service("rateLimited.value=130/s").carrying(200).withBusyNeighbour(8);

    DrillResult result = world.play(World.order("knee", "", List.of(1)).script());

    assertThat(result.criteria())
        .filteredOn(criterion -> criterion.id().equals("knee.limit"))
        .extracting(Criterion::measured)
        .singleElement()
        .asString()
        .startsWith("130/s on " + Service.METHOD);
    assertThat(service.agent.changed).containsOnly(Service.METHOD);
    assertThat(result.scenario()).anyMatch(line -> line.contains(Service.METHOD + " are lifted"));
  }

  @Test
  void withNoKneeInReachTheFiguresAreLowerBounds() {
    world.service("rateLimited.value=60/s");
    DrillResult result = world.drill("knee", "maxRate=100/s");
    assertThat(World.ids(result, WARNING)).containsExactly("knee.found");
    assertThat(result.conclusion()).contains("at least 100/s");
  }

  @Test
  void theGeneratorsOwnKneeIsNotTheApplications() {
    world.service("rateLimited.value=60/s");
    world.lag = () -> world.seconds() > 16 ? 500_000_000 : 0;
    DrillResult result = world.drill("knee");
    assertThat(result.verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
    assertThat(result.conclusion()).contains("held up to 20/s", "generator fell behind");
  }

  @ParameterizedTest
  @ValueSource(strings = {"p99=2s", "for=1s"})
  void aRateAboveCapacityIsNotSafeJustBecauseItsStepEndedInTime(String option) {
    world.service("rateLimited.value=130/s").carrying(200);
    assertThat(world.drill("knee", option).knee().safeRate()).isBetween(185.0, 206.0);
  }

  @Test
  void anExpectedRateJustUnderTheKneeIsTried() {
    world.service("rateLimited.value=130/s").carrying(215);
    assertThat(World.ids(world.drill("knee", "expectRate=212/s"), PASSED)).contains("knee.carries");
  }

  @Test
  void instancesThatTheWarmUpMissedAreCounted() {
    IntStream.range(0, 6).forEach(i -> world.service("rateLimited.value=6/s"));
    assertThat(world.drill("knee", "rate=1/s", "maxRate=8/s").knee().instances()).isEqualTo(6);
  }

  @ParameterizedTest
  @CsvSource({"shared=false, 65/s", "shared=true, 130/s", "cost=4, 260/s"})
  void theLimitThatItAdvisesIsInTheSettingsOwnTerms(String setting, String advice) {
    IntStream.range(0, 2)
        .forEach(
            i -> world.service("rateLimited.value=5000/s", "rateLimited." + setting).carrying(100));
    assertThat(world.drill("knee").criteria(WARNING))
        .extracting(Criterion::check)
        .containsExactly("fusebox set " + Service.METHOD + " rateLimited=" + advice);
  }
}
