package dev.fusebox.lab.drill.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.drill.simulation.Flaw;
import dev.fusebox.lab.drill.simulation.Service;
import dev.fusebox.lab.drill.simulation.World;
import org.junit.jupiter.api.Test;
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
  @CsvSource({"at least 80, PASSED", "100%, PASSED", "at least 130, FAILED"})
  void aCountIsOfTheFilesOwnCalls(String bound, Verdict verdict) {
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

  @Test
  void othersMeetNeitherTheFaultNorTheOpenBreaker() {
    world.others(service, 10);
    assertThat(play(FAULT + "until: {target: 'Points#balance', breaker: open}").verdict())
        .isEqualTo(Verdict.PASSED);
    assertThat(service.agent.events(0)).isEmpty();
    assertThat(service.agent.added).allMatch(fault -> fault.whenHeader() != null);
    assertThat(service.agent.keepsTester()).isFalse();
  }

  @Test
  void requestsThatCannotBeFollowedAreJudgedOnlyWhileThereAreNoOthers() {
    String phase = FAULT + "expect: {target: 'Points.balance', failed: at least 5}";
    service.with(Flaw.REQUESTS_CANNOT_BE_TRACED);
    assertThat(play(phase).verdict()).isEqualTo(Verdict.PASSED);
    world.others(service, 10);
    assertThat(play(phase).verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
    assertThat(service.agent.added).hasSize(1);
  }

  @Test
  void aPauseSeesTheBreakerThatTheFilesRequestsOpened() {
    DrillResult result =
        play(
            FAULT
                + "until: {target: '*#balance', breaker: open}}, {for: 1s, rate: 0, expect: {target: '*#balance', breaker: open}");
    assertThat(result.verdict()).as(result.conclusion()).isEqualTo(Verdict.PASSED);
  }
}
