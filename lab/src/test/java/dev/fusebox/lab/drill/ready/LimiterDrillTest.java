package dev.fusebox.lab.drill.ready;

import static dev.fusebox.lab.drill.result.Criterion.Status.FAILED;
import static dev.fusebox.lab.drill.result.Criterion.Status.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.Status;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.drill.simulation.Flaw;
import dev.fusebox.lab.drill.simulation.Service;
import dev.fusebox.lab.drill.simulation.World;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimiterDrillTest {
  private static final String LIMIT = "rateLimited.value=100/s";

  private static final String SHARED = "rateLimited.shared=true";

  private final World world = new World();

  @ParameterizedTest
  @CsvSource({
    "100/s, burst=100",
    "100/s, burst=1",
    "100/s, burst=5000",
    "500/s, burst=500",
    "5/s, burst=5",
    "1/s, burst=1",
    "0.5/s, burst=1",
    "600/m, burst=600",
    "5/m, burst=5",
    "1000/h, burst=1000",
    "100/s, algorithm=FIXED_WINDOW",
    "60/m, algorithm=FIXED_WINDOW",
    "5/10s, algorithm=FIXED_WINDOW",
    "500/h, algorithm=FIXED_WINDOW"
  })
  void aSoundLimiterPassesWhateverItsSettings(String rate, String setting) {
    world.service("rateLimited.value=" + rate, "rateLimited." + setting);
    DrillResult result = world.drill("limiter");
    assertThat(result.verdict())
        .as("%s %s", result.conclusion(), result.criteria(FAILED))
        .isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"algorithm=TOKEN_BUCKET", "algorithm=FIXED_WINDOW"})
  void aSecondRunWaitsForThePermitsThatTheFirstUsedUp(String setting) {
    world.service("rateLimited.value=120/m", "rateLimited." + setting);
    world.drill("limiter");
    assertThat(world.drill("limiter").verdict()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "REFUSES_WHEN_QUIET, limiter.below",
    "ADMITS_HALF_AS_MANY_AGAIN, limiter.admitted limiter.refused",
    "REFUSES_AS_500, limiter.distinguishable limiter.agree",
    "GATEWAY_REFUSES_TOO, limiter.refused limiter.agree",
    "SLOW_REFUSALS, limiter.fast",
    "REFUSES_IN_BURSTS, limiter.even",
    "CACHE_ANSWERS_SOME, limiter.agree"
  })
  void eachFlawFailsItsOwnCriterion(Flaw flaw, String failed) {
    world.service(LIMIT).with(flaw);
    DrillResult result = world.drill("limiter");
    assertThat(World.ids(result, FAILED)).containsExactly(failed.split(" ", -1));
    assertThat(result.criteria(FAILED)).allMatch(c -> !c.cause().isEmpty() && !c.check().isEmpty());
  }

  @Test
  void aWindowsBurstsAreAWarningUnlessStrict() {
    world.service(LIMIT, "rateLimited.algorithm=FIXED_WINDOW");
    assertThat(World.ids(world.drill("limiter"), WARNING)).containsExactly("limiter.even");
    assertThat(World.ids(world.drill("limiter", "strict=true"), FAILED))
        .containsExactly("limiter.even");
  }

  @Test
  void anotherStatusCanStandForARefusal() {
    world.service(LIMIT).with(Flaw.REFUSES_AS_500);
    assertThat(world.drill("limiter", "refusedStatus=500").verdict()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10/s", "80/s", "120/s"})
  void aLimitThatIsNotTheOneMeantFails(String meant) {
    world.service(LIMIT);
    assertThat(world.drill("limiter", "expectRate=" + meant).criteria(FAILED))
        .anyMatch(
            c ->
                c.id().equals("limiter.admitted")
                    && c.cause().contains("The limit in force is 100/s"));
  }

  @Test
  void fourInstancesAdmitFourTimesTheLimit() {
    IntStream.range(0, 4).forEach(i -> world.service(LIMIT));
    DrillResult result = world.drill("limiter");
    assertThat(result.criteria()).hasSize(9).allMatch(c -> c.status() == Criterion.Status.PASSED);
    assertThat(result.conclusion()).contains("against a limit of 400/s");
    assertThat(world.drill("limiter", "expectRate=100/s").conclusion())
        .contains("has the whole limit to itself");
  }

  @Test
  void aSharedLimitWithNoRedisFails() {
    IntStream.range(0, 2).forEach(i -> world.service(LIMIT, SHARED));
    assertThat(world.drill("limiter").conclusion()).contains("Redis is not deciding it");
  }

  @Test
  void unevenLoadIsNamed() {
    IntStream.range(0, 2).forEach(i -> world.service(LIMIT));
    DrillResult result =
        world.play(World.order("limiter", List.of(1, 1, 1, 1, 1, 1, 1, 2)).script());
    assertThat(World.ids(result, FAILED)).contains("limiter.admitted");
    assertThat(result.criteria(WARNING))
        .singleElement()
        .satisfies(c -> assertThat(c.measured()).startsWith("shop-1 87."));
  }

  @Test
  void otherPeoplesTrafficDoesNotSpoilTheVerdict() {
    world.others(world.service(LIMIT), 30);
    assertThat(world.drill("limiter").verdict()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @CsvSource({"300, PASSED", "50, COULD_NOT_RUN"})
  void watchedTrafficMustBeAboveTheLimit(double rate, Verdict verdict) {
    world.others(world.service(LIMIT), rate);
    assertThat(world.play(World.order("limiter", List.of(), "watch=yes").script()).verdict())
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aSharedLimitPassesWhicheverInstancesGetTheLoad(int secondUrl) {
    world.service(LIMIT, SHARED).sharingWith(world.service(LIMIT, SHARED));
    DrillResult result = world.play(World.order("limiter", List.of(1, secondUrl)).script());
    assertThat(result.criteria())
        .allMatch(c -> c.status() == Criterion.Status.PASSED)
        .extracting(Criterion::id)
        .contains("limiter.shared", "limiter.even");
  }

  @Test
  void aSharedLimitThatHoldsWithoutItsRedisFails() {
    world.service(LIMIT, SHARED).agent.redis =
        new Status.Redis(Status.Redis.Mode.LOCAL_SHARE, "redis://cache", 1, "connection refused");
    assertThat(World.ids(world.drill("limiter"), FAILED)).containsExactly("limiter.shared");
  }

  @Test
  void aRedisThatComesAndGoesIsNamedThoughItIsBackAtTheEnd() {
    Service service = world.service(LIMIT, SHARED).sharingWith(world.service(LIMIT, SHARED));
    IntStream.of(10, 12, 14).forEach(at -> world.after(at, () -> service.loseRedisFor(1)));

    DrillResult result = world.drill("limiter");

    assertThat(World.ids(result, FAILED)).contains("limiter.shared", "limiter.admitted");
    assertThat(result.criteria(FAILED)).allMatch(c -> c.cause().contains("Redis came and went"));
  }

  @Test
  void aMomentWithoutRedisIsAWarning() {
    Service service = world.service(LIMIT, SHARED).sharingWith(world.service(LIMIT, SHARED));
    world.after(12, () -> service.loseRedisFor(0.05));

    DrillResult result = world.drill("limiter");

    assertThat(World.ids(result, WARNING)).containsExactly("limiter.shared");
    assertThat(result.verdict()).isEqualTo(Verdict.PASSED);
  }
}
