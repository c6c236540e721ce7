package dev.fusebox.lab.drill.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.fusebox.control.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DrillSchemaTest {
  private static final Path SCHEMA = Path.of("../schemas/drill.schema.json");

  private static Schema schema() throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(Files.readString(SCHEMA));
  }

  static Stream<Arguments> keys() {
    return Stream.of(
        Arguments.of("", DrillFile.KEYS),
        Arguments.of("/definitions/phase", DrillFile.PHASE_KEYS),
        Arguments.of("/definitions/request", RequestReader.KEYS),
        Arguments.of("/definitions/fault", ConditionReader.FAULT_KEYS),
        Arguments.of("/definitions/answerExpectation", AnswerChecks.KEYS),
        Arguments.of("/definitions/targetExpectation", TargetChecks.KEYS));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void theSchemaHasExactlyTheReadersKeys(String pointer, List<String> keys) throws IOException {
    JsonNode part = Json.mapper().readTree(SCHEMA.toFile()).at(pointer);
    assertThat(part.get("properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(keys);
    assertThat(part.get("additionalProperties").asBoolean()).isFalse();
  }

  @Test
  void bothAcceptEveryShippedDrill() throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("../drills"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".yaml")).toList()) {
        texts.add(Files.readString(file));
      }
    }
    assertThat(texts).isNotEmpty();
    for (String text : texts) {
      assertThat(schema().validate(text, InputFormat.YAML)).isEmpty();
      assertThat(Drills.of(text, Map.of()).kind()).isEqualTo("file");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{expect: {status: 200}}",
        "{for: 5, expect: {status: 200}}",
        "{for: 1s, rate: fast, expect: {status: 200}}",
        "{for: 1s, expect: {status: 42}}",
        "{for: 1s, expect: {sent: 0}}",
        "{for: 1s, expect: {target: a, status: 200}}",
        "{for: 1s, expect: {target: a, transitions: [ajar]}}",
        "{for: 1s, expect: {p99: quick}}",
        "{for: 1s, shed: {level: high}, expect: {status: 200}}",
        "{for: 1s, faults: {error: true}, expect: {status: 200}}"
      })
  void bothRefuseTheSameMistakes(String phase) throws IOException {
    String text = "requests: {url: 'http://a/'}\nrate: 1/s\nphases: [" + phase + "]";
    assertThat(schema().validate(text, InputFormat.YAML)).isNotEmpty();
    assertThatThrownBy(() -> Drills.of(text, Map.of()))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
