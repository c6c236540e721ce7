package dev.fusebox.lab.drill.ready;

import static dev.fusebox.lab.drill.result.Criterion.Status.FAILED;
import static dev.fusebox.lab.drill.result.Criterion.Status.PASSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.lab.drill.ready.breaker.BreakerCriteria;
import dev.fusebox.lab.drill.ready.breaker.OpeningThreshold;
import dev.fusebox.lab.drill.result.Criterion;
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

class BreakerDrillTest {
  private static final String[] GUARDS = {
    "circuitBreaker.window=20", "timeout.value=500ms", "fallback.value=none"
  };

  private final World world = new World();

  @Test
  void aSoundBreakerPassesEveryCriterionAndIsLeftAsItWasFound() {
    Service service = world.service(GUARDS);

    DrillResult result = world.drill("breaker");

    assertThat(World.ids(result, PASSED)).containsExactlyElementsOf(BreakerCriteria.IDS);
    assertThat(result.verdict()).isEqualTo(Verdict.PASSED);
    assertThat(result.measurements())
        .extracting(m -> m.id() + " " + m.text())
        .contains("callsToOpen 10", "downstreamDrop 100%");
    assertThat(service.agent.added).extracting(FaultSpec::target).containsOnly(Service.DEPENDENCY);
    assertThat(service.agent.faults()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "circuitBreaker.window=100, circuitBreaker.failureRate=50",
    "circuitBreaker.window=1000, circuitBreaker.minCalls=500",
    "circuitBreaker.window=10, circuitBreaker.failureRate=100",
    "circuitBreaker.window=10, circuitBreaker.failureRate=1",
    "circuitBreaker.openFor=100ms, circuitBreaker.probes=1",
    "circuitBreaker.openFor=5m, timeout.value=30s",
    "circuitBreaker.openFor=20s, circuitBreaker.maxOpenFor=1h",
    "circuitBreaker.openFor=10ms, circuitBreaker.maxOpenFor=1h",
    "circuitBreaker.per=host, circuitBreaker.maxKeys=1",
    "circuitBreaker.probes=40, timeout.value=50ms",
    "circuitBreaker.window=10, rateLimited.value=2/s"
  })
  void theCriteriaFollowTheBreakersOwnSettings(String first, String second) {
    world.service(first, second);
    DrillResult result = world.drill("breaker");
    assertThat(result.verdict())
        .as("%s %s", result.conclusion(), result.criteria(FAILED))
        .isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "SWALLOWS_FAILURES, breaker.opens, catches the failure",
    "IGNORES_FAILURES, breaker.opens, ignores this exception",
    "OPENS_AT_FIRST_FAILURE, breaker.opens breaker.slow-opens, from elsewhere",
    "CALLS_DEPENDENCY_UNGUARDED_WHILE_OPEN, breaker.silent, Another path",
    "FALLBACK_CALLS_DEPENDENCY, breaker.silent, The fallback calls",
    "TOO_MANY_PROBES, breaker.probes, reset or changed",
    "PROBES_COUNT_AS_SUCCESSES, breaker.reopens, probes succeeded",
    "NEVER_RECOVERS, breaker.closes, does not recover",
    "SLOWER_AFTERWARDS, breaker.latency, left something behind",
    "LATE_TIMEOUT, breaker.timeout, runs on after its deadline",
    "TIMEOUTS_COUNT_AS_SUCCESSES, breaker.slow-opens, does not count",
    "NEVER_RECOVERS_FROM_SLOWNESS, breaker.slow-closes, does not recover"
  })
  void eachFlawFailsItsOwnCriterionAndNamesItsCause(Flaw flaw, String failed, String cause) {
    world.service(GUARDS).with(flaw);

    DrillResult result = world.drill("breaker");

    assertThat(result.verdict()).as(result.conclusion()).isEqualTo(Verdict.FAILED);
    assertThat(World.ids(result, FAILED)).first().isEqualTo(failed.split(" ", 2)[0]);
    assertThat(World.ids(result, FAILED)).isSubsetOf(failed.split(" ", -1));
    assertThat(result.conclusion()).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"circuitBreaker.enabled=false", "circuitBreaker.observeOnly=true"})
  void aBreakerThatIsNotEnforcedFails(String setting) {
    world.service(setting);
    DrillResult result = world.drill("breaker");
    assertThat(World.ids(result, FAILED)).containsExactly("breaker.enabled");
    assertThat(result.verdict()).isEqualTo(Verdict.FAILED);
  }

  @ParameterizedTest
  @CsvSource({
    "expectCalls=5, breaker.opens",
    "expectCalls=15, breaker.opens",
    "expectRecovery=3s, breaker.closes"
  })
  void theUsersOwnExpectationOverridesTheSettings(String option, String failed) {
    world.service("circuitBreaker.window=20");
    assertThat(World.ids(world.drill("breaker", option), FAILED)).containsExactly(failed);
  }

  @Test
  void callsWithSeveralKeysAreNotJudged() {
    world.service("circuitBreaker.per=host", "circuitBreaker.maxKeys=3");
    DrillResult result = world.drill("breaker");
    assertThat(result.criteria(FAILED)).isEmpty();
    assertThat(result.conclusion()).contains("a breaker for each host, and 3 are in use");
  }

  @Test
  void aGrowingOpenTimeIsNotWaitedOutToItsLimit() {
    world.service("circuitBreaker.maxOpenFor=1d").with(Flaw.NEVER_RECOVERS);
    assertThat(World.ids(world.drill("breaker"), FAILED)).containsExactly("breaker.closes");
    assertThat(world.seconds()).isLessThan(600);
  }

  @Test
  void oneBrokenInstanceOfThreeIsNamed() {
    world.service(GUARDS);
    world.service(GUARDS).with(Flaw.SWALLOWS_FAILURES);
    world.service(GUARDS);
    assertThat(world.drill("breaker").criteria(FAILED))
        .singleElement()
        .satisfies(c -> assertThat(c.measured()).endsWith("on shop-2"));
  }

  @Test
  void instancesThatDisagreeOnASettingFail() {
    world.service("circuitBreaker.openFor=10s");
    world.service("circuitBreaker.openFor=1m");
    assertThat(world.drill("breaker").criteria(FAILED))
        .extracting(Criterion::measured)
        .containsExactly("circuitBreaker.openFor is 10s on shop-1, 1m on shop-2");
  }

  @Test
  void itJudgesTrafficFromElsewhere() {
    world.others(world.service(GUARDS), 100);
    DrillResult result = world.play(World.order("breaker", List.of(), "watch=true").script());
    assertThat(World.ids(result, PASSED)).containsExactlyElementsOf(BreakerCriteria.IDS);
  }

  @Test
  void itKeepsBelowALimitOnItsPath() {
    world.service(GUARDS).passingNeighbour();

    assertThat(world.drill("breaker").verdict()).isEqualTo(Verdict.PASSED);
    assertThat(world.progress()).anyMatch(line -> line.matches("baseline.* 1\\.2/s.*"));
  }

  @Test
  void aLimitThatOnlyOthersMeetDoesNotSlowItWhateverTheirRate() {
    for (double rate = 3; rate <= 20; rate += 0.5) {
      World busy = new World();
      busy.service(GUARDS).withBusyNeighbour(rate);

      assertThat(busy.drill("breaker").verdict()).isEqualTo(Verdict.PASSED);
      assertThat(busy.progress())
          .as("%s/s", rate)
          .anyMatch(line -> line.matches("baseline.* 20/s.*"));
    }
  }

  @Test
  void aLeakingFallbackFailsEvenIfNoCallMeetsTheOpenBreaker() {
    world
        .service("circuitBreaker.window=10", "circuitBreaker.openFor=1s", "fallback.value=none")
        .with(Flaw.FALLBACK_CALLS_DEPENDENCY);

    assertThat(world.drill("breaker", "rate=0.3/s").criteria(FAILED))
        .filteredOn(criterion -> criterion.id().equals("breaker.silent"))
        .singleElement()
        .satisfies(criterion -> assertThat(criterion.measured()).startsWith("no call came"));
  }

  @Test
  void theCallsToOpenMatchACallByCallCount() {
    for (int size : List.of(1, 7, 20)) {
      for (int percent : List.of(1, 33, 50, 99, 100)) {
        for (int good = 0; good <= size; good++) {
          int minCalls = Math.min(size, 5);
          int bad = 1;
          while (Math.min(size, good + bad) < minCalls
              || 100 * bad < percent * Math.min(size, good + bad)) {
            bad++;
          }
          assertThat(OpeningThreshold.callsToOpen(good, size, minCalls, percent))
              .as("%d good of %d at %d%%", good, size, percent)
              .isEqualTo(bad);
        }
      }
    }
  }

  @Test
  void aBreakerThatNeverOpensDoesNotPassByHavingThatSkipped() {
    world.service(GUARDS).with(Flaw.SWALLOWS_FAILURES);
    assertThat(world.drill("breaker", "skip=breaker.opens").verdict())
        .isEqualTo(Verdict.COULD_NOT_RUN);
  }
}
