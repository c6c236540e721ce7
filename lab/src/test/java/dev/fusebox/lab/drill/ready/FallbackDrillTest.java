package dev.fusebox.lab.drill.ready;

import static dev.fusebox.lab.drill.result.Criterion.Status.FAILED;
import static dev.fusebox.lab.drill.result.Criterion.Status.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.drill.simulation.Flaw;
import dev.fusebox.lab.drill.simulation.World;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FallbackDrillTest {
  private final World world = new World();

  @ParameterizedTest
  @ValueSource(strings = {"timeout.value=1s", "circuitBreaker.openFor=1m"})
  void aSoundFallbackPassesWithOrWithoutABreaker(String other) {
    world.service("fallback.value=none", other);
    assertThat(world.drill("fallback").criteria())
        .hasSize(7)
        .allMatch(c -> c.status() == Criterion.Status.PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "CALLER_CHOKES_ON_FALLBACK, fallback.succeeds, cannot use what it returns",
    "SLOW_FALLBACK, fallback.fast, The fallback itself takes 30",
    "SWALLOWS_FAILURES, fallback.used fallback.marked, catches the failure",
    "DROPS_MARKER, fallback.marked, proxy drops",
    "FALLBACK_CALLS_DEPENDENCY, fallback.independent, needs what has just failed",
    "NEVER_RECOVERS, fallback.recovers, stays degraded"
  })
  void eachFlawFailsItsOwnCriterionAndNamesItsCause(Flaw flaw, String failed, String cause) {
    world.service("fallback.value=none").with(flaw);
    DrillResult result = world.drill("fallback");
    assertThat(World.ids(result, FAILED)).containsExactly(failed.split(" ", -1));
    assertThat(result.conclusion()).contains(cause);
  }

  @Test
  void noMarkerIsAskedOfAServerThatTheAgentDoesNotMark() {
    world.service("fallback.value=none").with(Flaw.DROPS_MARKER).agent.marksAnswers = false;
    DrillResult result = world.drill("fallback");
    assertThat(result.verdict()).isEqualTo(Verdict.PASSED);
    assertThat(World.ids(result, SKIPPED)).containsExactly("fallback.marked");
  }

  @Test
  void aSkippedCriterionLeavesTheVerdictAlone() {
    world.service("fallback.value=none").with(Flaw.SLOW_FALLBACK);
    assertThat(world.drill("fallback", "skip=Fallback.Fast").verdict()).isEqualTo(Verdict.PASSED);
  }

  @Test
  void latencyThatIsTheGeneratorsOwnIsNoVerdict() {
    world.service("fallback.value=none");
    AtomicLong requests = new AtomicLong();
    world.lag = () -> requests.incrementAndGet() % 30 == 0 ? 400_000_000 : 0;
    DrillResult result = world.drill("fallback");
    assertThat(result.verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
    assertThat(result.conclusion()).contains("generator fell behind");
  }
}
