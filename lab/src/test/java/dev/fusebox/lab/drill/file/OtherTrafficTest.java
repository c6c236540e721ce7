package dev.fusebox.lab.drill.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.drill.simulation.Flaw;
import dev.fusebox.lab.drill.simulation.Service;
import dev.fusebox.lab.drill.simulation.World;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherTrafficTest {
  private static final String FAULT = "faults: {target: 'http:*', error: true}, ";

  private final World world = new World();
  private final Service service = world.service("circuitBreaker.window=20", "fallback.value=none");

  /** Five seconds at 20 requests a second. */
  private DrillResult play(String phase) {
    return world.play(Drills.withRequest("phases: [{for: 5s, " + phase + "}]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        FAULT + "expect: {succeeded: 100%}",
        FAULT + "until: {target: '*#balance', breaker: open}",
        "expect: {target: '*#balance', ok: at least 10}"
      })
  void othersCallsNeitherMeetAFaultNorFulfilAnExpectationForTheFile(String phase) {
    world.others(service, 10);
    assertThat(play(phase).verdict()).isEqualTo(Verdict.PASSED);

    service.with(Flaw.TARGET_NOT_ON_PATH);
    DrillResult result = play(phase);
    assertThat(result.verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
    assertThat(result.conclusion()).contains("The requests do not reach");
  }

  @ParameterizedTest
  @CsvSource({
    "at least 80, PASSED",
    "100%, PASSED",
    "at least 130, COULD_NOT_RUN",
    "at least 200, FAILED"
  })
  void aCountMustHoldWithoutOthersCalls(String bound, Verdict verdict) {
    world.others(service, 10);
    assertThat(play("expect: {target: '*#balance', ok: " + bound + "}").verdict())
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "failed: 0, FAILED",
    "retries: at most 5, FAILED",
    "breaker: closed, FAILED",
    "transitions: none, FAILED",
    "attempts: 0, PASSED"
  })
  void aTargetWithNoCallsProvesOnlyThatItHadNone(String expectation, Verdict verdict) {
    service.with(Flaw.TARGET_NOT_ON_PATH);
    assertThat(play("expect: {target: '*#balance', " + expectation + "}").verdict())
        .isEqualTo(verdict);
  }
}
