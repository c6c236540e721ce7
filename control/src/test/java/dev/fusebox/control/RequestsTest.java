package dev.fusebox.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestsTest {
  @Test
  void aFaultIsReadAsPeopleTypeIt() {
    FaultSpec typed =
        read(
            "\uFEFF{\r\n'Target': ' grpc:acme.Points/Get ', 'delay': '0.3 S', 'percent': '50%', 'status': 'unavailable', 'error': false, 'when-header': 'X-Run = 7', 'note': null}\r\n",
            FaultSpec.class);
    assertThat(typed)
        .isEqualTo(
            FaultSpec.on("grpc:acme.Points/Get")
                .delay(Duration.ofMillis(300))
                .percent(50)
                .status(14)
                .whenHeader("X-Run = 7")
                .build());
    assertThat(typed.headerName() + "|" + typed.headerValue()).isEqualTo("X-Run|7");
    assertThat(typed.lease()).isEqualTo(Duration.ofMinutes(5));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.00001, 12.5, 100})
  void aFaultSurvivesJsonAndItsBuilder(double percent) {
    FaultSpec spec =
        FaultSpec.on("A#b")
            .naturalError()
            .delay(Duration.ofNanos(1_500))
            .percent(percent)
            .first(3)
            .seed(-1)
            .build();
    assertThat(Json.write(spec)).contains("\"error\":true");
    assertThat(Json.read(Json.write(spec), FaultSpec.class))
        .isEqualTo(spec)
        .isEqualTo(spec.toBuilder().build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'delay': '1s'                                      | target is missing
      'target': 'A#b'                                    | needs an effect
      'target': 'A#b', 'delay': 300                      | delay:
      'target': 'A#b', 'delay': '-1ms'                   | delay
      'target': 'A#b', 'delay': '1ms', 'jitter': '3ms'   | jitter must be from 0 to the delay
      'target': 'A#b', 'error': true, 'percent': 150     | percent must be from 0 to 100
      'target': 'A#b', 'error': true, 'for': '25h'       | 24h at most
      'target': 'A#b', 'error': true, 'for': '0'         | longer than 0
      'target': 'A#b', 'error': true, 'first': 1.5       | not a whole number
      'target': 'A#b', 'error': true, 'reset': true      | choose one
      'target': 'A#b', 'error': true, 'body': 'x'        | body needs a status
      'target': 'A#b', 'error': true, 'percent': null    | percent: expected a number
      'target': 'A#b',                                   | column 18: not valid JSON: Unexpected character ('}'): was expecting
      'target': 'A#b', 'status': 99                      | status must be
      'target': 'A#b', 'error': true, 'note': 'a\\nb'    | note must be one line
      'target': ['A#b'], 'error': true                   | expected one value
      'target': 'A#b', 'target': 'C#d'                   | Duplicate field
      'target': 'A#b', 'error': true} {'a': 1            | more text after
      """)
  void aBadFaultIsRefusedWithItsCause(String fields, String cause) {
    assertThatThrownBy(() -> read("{" + fields + "}", FaultSpec.class))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aMissingOrMisspeltFieldIsNeverTakenForADefault() {
    assertThatThrownBy(() -> read("{'feature': 'tips'}", FeatureChange.class))
        .hasMessage("on: a value is needed");
    assertThatThrownBy(() -> read("{'feature': 'tips', 'on': null}", FeatureChange.class))
        .hasMessage("on: expected true or false");
    assertThatThrownBy(
            () -> read("{'feature': 'tips', 'on': false, 'fro': '1m'}", FeatureChange.class))
        .hasMessageContaining("did you mean 'for'");
    assertThatThrownBy(
            () -> read("{'feature': 'tips', 'on': false, 'for': 5}", FeatureChange.class))
        .hasMessageStartingWith("for: ");
    assertThatThrownBy(() -> read("{'level': 'lowest', 'percent': 5}", ShedChange.class))
        .hasMessage("level: expected one of [LOW, NORMAL, CRITICAL]");
  }

  @Test
  void aFaultsFlagsAndCountsAreReadAsAFilesOthersAre() {
    assertThat(
            FaultSpec.on("A#b")
                .set("error", "Yes")
                .set("reset", "off")
                .set("first", "1_000")
                .build())
        .isEqualTo(FaultSpec.on("A#b").naturalError().first(1_000).build());
  }

  @Test
  void settingsMayBeNumbersAndBooleans() {
    assertThat(
            read(
                    "{'target': 'A#b', 'values': {'retry.enabled': false, 'bulkhead': 5}}",
                    SettingsChange.class)
                .values())
        .isEqualTo(Map.of("retry.enabled", "false", "bulkhead", "5"));
  }

  private static <T> T read(String json, Class<T> type) {
    return Json.readRequest(json.replace('\'', '"').getBytes(UTF_8), type);
  }
}
