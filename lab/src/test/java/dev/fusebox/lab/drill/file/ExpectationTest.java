package dev.fusebox.lab.drill.file;

import static dev.fusebox.lab.drill.result.Criterion.Status.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.drill.result.PhaseSummary;
import dev.fusebox.lab.drill.simulation.Flaw;
import dev.fusebox.lab.drill.simulation.Service;
import dev.fusebox.lab.drill.simulation.World;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectationTest {
  private final World world = new World();

  /**
   * 100 requests meet a failing dependency: 10 fail, the breaker opens, and a fallback answers all.
   */
  private DrillResult outage(String expectation) {
    World fresh = new World();
    fresh.service("circuitBreaker.window=20", "fallback.value=none");
    return fresh.play(
        Drills.withRequest(
            """
            phases:
              - for: 1.99s
              - for: 4.99s
                faults: {target: 'http:points*', error: true}
                expect: {%s}
            """
                .formatted(
                    expectation
                        .replace("METHOD", "target: '" + Service.METHOD + "'")
                        .replace("DEPENDENCY", "target: 'http:*'"))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "p99: 10ms | p99: under 1ms",
        "max: 1ms to 10ms | p50: over 1s",
        "succeeded: 100% | normal: at least 1",
        "degraded: 19/s to 21/s | degraded: < 100%",
        "errors: 0, refused: 0, timedOut: 0 | refused: '>= 1%'",
        "request: points, status: [200, 204] | status: 503",
        "body: no points | body: 120 points",
        "body: {lacks: '120', matches: '^no \\w+$'} | body: {matches: '\\d'}",
        "headers: {Fusebox-Outcome: degraded, Retry-After: absent} | headers: {Retry-After: present}",
        "status: 503, share: 0% to 1% | status: 200, share: at most 99%",
        "METHOD, failed: 10, open: 90%, fallbacks: 100 | METHOD, ok: at least 1",
        "METHOD, transitions: open | METHOD, transitions: [open, half-open]",
        "target: Points.balance, failed: 10 | target: Points.balance, ok: at least 1",
        "METHOD, breaker: open | METHOD, transitions: none",
        "METHOD, amplification: 1 | METHOD, amplification: over 1",
        "METHOD, p99: 5ms | METHOD, p50: at least 5ms",
        "DEPENDENCY, attempts: 10, injected: 10, sent: 0 | DEPENDENCY, breaker: closed"
      })
  void eachKindOfExpectationCanHoldAndCanFail(String holds, String fails) {
    DrillResult passed = outage(holds);
    assertThat(passed.verdict())
        .as("%s %s", passed.conclusion(), passed.criteria())
        .isEqualTo(Verdict.PASSED);
    assertThat(outage(fails).criteria(FAILED))
        .singleElement()
        .satisfies(c -> assertThat(c.cause()).isNotEmpty());
  }

  @Test
  void aMisspeltTargetDoesNotPassForOneThatReceivedNothing() {
    DrillResult result = outage("target: 'com.acme.Points#balanse', sent: 0");
    assertThat(result.verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
    assertThat(result.conclusion()).contains("Did you mean " + Service.METHOD);
  }

  @ParameterizedTest
  @CsvSource({"1m, PASSED, 11", "5s, FAILED, 6"})
  void aPhaseEndsWhenItsConditionHoldsAndFailsIfItNeverDoes(
      String length, Verdict verdict, double atMost) {
    world.service("circuitBreaker.window=20");
    DrillResult result =
        world.play(
            Drills.withRequest(
                """
                phases:
                  - {for: 1s, faults: {target: 'http:*', error: true}}
                  - {for: %s, until: {target: '*#balance', breaker: closed}}
                """
                    .formatted(length)));
    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.phases().get(1).seconds()).isLessThan(atMost);
  }

  @Test
  void anAbortConditionEndsTheDrillAndItsFault() {
    Service service = world.service();
    DrillResult result =
        world.play(
            Drills.withRequest(
                """
                abort: {errors: over 50%}
                phases:
                  - {name: calm, for: 5s, expect: {normal: 100%}}
                  - {name: outage, for: 1h, faults: {target: 'http:*', error: true}}
                  - {name: never, for: 1s}
                """));
    assertThat(World.ids(result, FAILED)).containsExactly("abort");
    assertThat(result.phases()).extracting(PhaseSummary::name).containsExactly("calm", "outage");
    assertThat(result.seconds()).isLessThan(10);
    assertThat(service.agent.faults()).isEmpty();
  }

  @Test
  void aFileWithNoRequestsWatchesTrafficFromElsewhere() {
    world.others(world.service(), 50);
    assertThat(
            world
                .play(
                    Drills.of(
                        "phases: [{for: 2s, expect: {target: '*#balance', ok: 45/s to 55/s}}]",
                        Map.of()))
                .verdict())
        .isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @CsvSource({"p50, PASSED", "p99, FAILED", "max, FAILED"})
  void aRequestWithNoAnswerIsNotAFastOne(String percentile, Verdict verdict) {
    world.service().with(Flaw.DROPS_EVERY_TENTH_CONNECTION);
    String yaml = "phases: [{for: 5s, expect: {" + percentile + ": under 1s}}]";
    assertThat(world.play(Drills.withRequest(yaml)).verdict()).isEqualTo(verdict);
  }

  @Test
  void anAbortConditionLooksAtTwoSecondsEvenLateInALongPhase() {
    world.service();
    String yaml =
        """
    abort: {target: '*#balance', calls: over 3}
    phases: [{for: 1h, rate: 1/s, expect: {normal: 100%}}]
    """;
    assertThat(world.play(Drills.withRequest(yaml)).criteria(FAILED)).isEmpty();
  }
}
