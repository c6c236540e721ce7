package dev.fusebox.lab.drill.ready;

import static dev.fusebox.lab.drill.result.Criterion.Status.FAILED;
import static dev.fusebox.lab.drill.result.Criterion.Status.PASSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.drill.simulation.Flaw;
import dev.fusebox.lab.drill.simulation.Service;
import dev.fusebox.lab.drill.simulation.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ready-made drills beside other people's traffic. */
class OwnRequestsTest {
  private static final String[] GUARDS = {
    "circuitBreaker.window=20", "fallback.value=none", "rateLimited.value=100/s"
  };
  private static final String[] PER_USER = {"rateLimited.value=5/s", "rateLimited.per=user"};

  private final World world = new World();

  @ParameterizedTest
  @ValueSource(strings = {"breaker", "fallback", "limiter", "knee"})
  void aUrlThatMissesTheMethodGivesNoVerdictWhateverTheOtherTraffic(String kind) {
    for (double rate : new double[] {0.3, 0.5, 1, 5, 10, 50}) {
      World busy = new World();
      Service service = busy.service(GUARDS).with(Flaw.TARGET_NOT_ON_PATH);
      busy.others(service, rate);

      DrillResult result = busy.drill(kind);

      assertThat(result.verdict()).as("%s/s", rate).isEqualTo(Verdict.COULD_NOT_RUN);
      assertThat(result.conclusion()).containsAnyOf("do not reach", "saw no traffic");
      assertThat(service.agent.added).isEmpty();
      assertThat(service.agent.changed).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"breaker", "fallback", "limiter"})
  void aUrlThatReachesTheMethodPassesBesideOtherTraffic(String kind) {
    Service service = world.service(GUARDS);
    world.others(service, 8);
    DrillResult result = world.drill(kind);
    assertThat(result.verdict()).as(result.conclusion()).isEqualTo(Verdict.PASSED);
    assertThat(service.agent.events(0)).as("the shared breaker's transitions").isEmpty();
    assertThat(service.agent.added).allMatch(fault -> fault.whenHeader() != null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"breaker", "fallback", "limiter", "knee"})
  void anAgentThatKnowsNoTestersCanStillBeDrilled(String kind) {
    world.service(GUARDS).carrying(200).agent.knowsTesters = false;
    assertThat(world.drill(kind).verdict()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"breaker", "fallback", "limiter", "knee"})
  void requestsThatCannotBeTracedAreJudgedOnlyWhileThereAreNoOthers(String kind) {
    Service service = world.service(GUARDS).carrying(200).with(Flaw.REQUESTS_CANNOT_BE_TRACED);
    assertThat(world.drill(kind).verdict()).isEqualTo(Verdict.PASSED);

    world.others(service, 8);
    assertThat(world.drill(kind).verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
  }

  @Test
  void aLimitThatWasLeftInForceIsNotTakenForTheKnee() {
    world.others(world.service(GUARDS).carrying(500).with(Flaw.REQUESTS_CANNOT_BE_TRACED), 8);

    DrillResult result = world.play(World.order("knee", "", List.of(1)).script());

    assertThat(result.verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
    assertThat(result.conclusion()).contains("The limit on " + Service.METHOD + " refused");
  }

  @Test
  void anInstanceThatOnlyOthersLoadHasNoPartInTheKnee() {
    world.service(GUARDS).carrying(100);
    world.others(world.service(GUARDS), 50);
    assertThat(world.play(World.order("knee", List.of(1)).script()).knee().instances()).isOne();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.4, 8, 100})
  void aLimitForEachUserIsJudgedByTheDrillsOwnUser(double others) {
    world.others(world.service(PER_USER), others);
    assertThat(world.drill("limiter").criteria()).hasSize(8).allMatch(c -> c.status() == PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "ADMITS_HALF_AS_MANY_AGAIN, limiter.admitted limiter.refused",
    "REFUSES_AS_500, limiter.distinguishable limiter.agree"
  })
  void otherUsersHideNoFlawOfALimitForEachUser(Flaw flaw, String failed) {
    world.others(world.service(PER_USER).with(flaw), 8);
    assertThat(World.ids(world.drill("limiter"), FAILED)).containsExactly(failed.split(" ", -1));
  }

  @Test
  void watchedTrafficOfSeveralUsersSaysNothingOfTheLimitForEach() {
    Service service = world.service(PER_USER);
    service.agent.keys = 20;
    world.others(service, 20);

    DrillResult result = world.play(World.order("limiter", List.of(), "watch=yes").script());

    assertThat(result.verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
    assertThat(result.conclusion()).contains("the traffic has several");
  }
}
