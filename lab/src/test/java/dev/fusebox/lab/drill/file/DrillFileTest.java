package dev.fusebox.lab.drill.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.load.LoadRequest;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrillFileTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "version: 2 | use a newer Fusebox",
        "phase: [] | did you mean 'phases'",
        "phases: [] | from 1 to 100 phases",
        "phases: [{for: 5, expect: {p99: 1s}}] | phases[0].for",
        "phases: [{for: 7h, expect: {p99: 1s}}] | from 100ms to 6h",
        "phases: [{for: 1s}] | could prove nothing",
        "phases: [{for: 1s, expect: {p99: 200}}] | expect.p99",
        "phases: [{for: 1s, expect: {normal: 100/s}}] | say which side",
        "phases: [{for: 1s, expect: {normal: 60% to 40%}}] | lower end first",
        "phases: [{for: 1s, expect: {sent: 0}}] | needs a 'target'",
        "phases: [{for: 1s, expect: {request: pionts, status: 200}}] | did you mean 'points'",
        "phases: [{for: 1s, expect: {share: 50%}}] | goes with status",
        "phases: [{for: 1s, expect: {body: {matches: '('}}}] | not a regular expression",
        "phases: [{for: 1s, expect: {target: a, breaker: ajar}}] | 'ajar' is not known",
        "phases: [{for: 1s, rate: 0, expect: {status: 200}}] | no request is sent here",
        "phases: [{for: 1s, faults: {delay: 1s}}] | 'target' is missing",
        "phases: [{for: 1s, faults: {target: a}}] | needs an effect",
        "phases: [{for: 1s, faults: {target: a, delay: '${DELAY}'}}] | DELAY is not set",
        "phases: [{for: 1s, until: {target: a, p99: 1s}}] | only under expect"
      })
  void aMistakeIsNamedWithItsLine(String yaml, String message) {
    assertThatThrownBy(() -> Drills.withRequest(yaml))
        .hasMessageStartingWith("drill.yaml:3")
        .hasMessageContaining(message);
  }

  @Test
  void aNullUnderReturnIsTheValueToReturn() {
    FileDrill drill =
        (FileDrill)
            Drills.withRequest(
                "phases: [{for: 1s, faults: {target: a, Return: null, nth: 2}, expect: {status:"
                    + " 200}}]");

    assertThat(drill.phases().get(0).conditions())
        .containsExactly(new Condition.Injected(FaultSpec.on("a").returns("null").nth(2).build()));
  }

  @Test
  void aMethodWithAStrayMarkIsRefused() {
    assertThatThrownBy(() -> Drills.of("requests: {url: 'http://a/', method: POST.}", Map.of()))
        .hasMessageContaining("such as GET or POST");
  }

  @Test
  void aFileAsPeopleTypeItReadsLikeACleanOne() {
    FileDrill clean =
        (FileDrill)
            Drills.withRequest(
                "phases: [{for: 1s, faults: {target: a, hang: true}, expect: {timedOut: at least"
                    + " 5%}}]");
    FileDrill typed =
        (FileDrill)
            Drills.withRequest(
                """
                Phases:\r
                \r
                - FOR: 1 S\r
                  faults: [{Target: a, hang: Yes}]\r
                  Expect: [{timed-out: At Least 5 %}]\r
                """);
    assertThat(typed.phases().get(0).conditions()).isEqualTo(clean.phases().get(0).conditions());
    assertThat(typed.phases().get(0).expectations().get(0).checks().get("timedOut").claim())
        .isEqualTo("timedOut at least 5%");
  }

  @Test
  void valuesComeFromTheEnvironmentAndStayOutOfTheScenario() {
    FileDrill drill =
        (FileDrill)
            Drills.of(
                """
                requests:
                  url: ${BASE}/hooks/${KEY}?q=${WORDS}
                  headers: {Authorization: 'Bearer ${KEY}'}
                  body: $${KEY} ${MISSING:-none}
                rate: ${RATE:-5/s}
                phases: [{for: 1s, expect: {body: '${KEY}'}}]
                """,
                Map.of("BASE", "http://me:s3cret@shop:81", "KEY", "s3cret", "WORDS", "a&b=c d"));

    LoadRequest request = drill.phases().get(0).requests().get(0);
    assertThat(request.urls())
        .containsExactly("http://me:s3cret@shop:81/hooks/s3cret?q=a%26b%3Dc+d");
    assertThat(request.headers()).containsEntry("Authorization", "Bearer s3cret");
    assertThat(request.body()).isEqualTo("${KEY} none");
    assertThat(drill.scenario())
        .containsExactly("Request 'request 1': POST http://shop:81/hooks/${KEY}?….");
    assertThat(drill.phases().get(0).expectations().get(0).checks().get("body").claim())
        .isEqualTo("body contains '${KEY}'");
  }

  @Test
  void aPhasesSettingReplacesTheDrillsOwn() {
    FileDrill drill =
        (FileDrill)
            Drills.withRequest(
                """
                settings: {a.B: {timeout: 1s, rateLimited: [{value: 5/s}, {burst: 2}]}}
                phases: [{for: 1s, settings: {a.B: {timeout.value: 2s}}, expect: {status: 200}}]
                """);
    assertThat(drill.phases().get(0).conditions())
        .extracting(Condition::describe)
        .containsExactly(
            "rateLimited.1.value=5/s on a.B",
            "rateLimited.2.burst=2 on a.B",
            "timeout.value=2s on a.B");
  }
}
