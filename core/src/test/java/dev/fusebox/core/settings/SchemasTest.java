package dev.fusebox.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code scripts/schemas} runs this with {@code schemas.write}, which rewrites the files first. */
class SchemasTest {
  private static final Path RELEASED = Path.of("src/test/resources/config-0.1.0.schema.json");

  /** Each kind of JSON value, and the edges of each type of attribute. */
  private static final String VALUES =
      """
      [null, true, false, "on", "no", 0, 0.0, 1, 100, 101, 10000, 99999999999, "", "0", "none",
       "1_000", "50%", "1.5s", "PT2S", "5/10s", "word", "a.B,a.C", [], ["a.B"], {},
       "TOKEN_BUCKET", "SLIDING_WINDOW", "FIXED_WINDOW", "LEAKY_BUCKET", "SEMAPHORE",
       "THREAD_POOL", "LOW", "NORMAL", "CRITICAL"]
      """;

  @Test
  void theConfigSchemaIsUpToDate() throws IOException {
    assertHolds(Path.of("../schemas/config.schema.json"), GuardSchemas.config());
  }

  @Test
  void theSettingsAndTheFaultInOpenApiAreUpToDate() throws IOException {
    Path file = Path.of("../dashboard/src/main/resources/openapi.yaml");
    String text = Files.readString(file);
    text = withProperties(text, "SettingValues:", GuardSchemas.api());
    text = withProperties(text, "FaultSpec:", FaultSchemas.api());

    assertHolds(file, text);
  }

  @Test
  void theFaultInTheDrillSchemaIsUpToDate() throws IOException {
    Path file = Path.of("../schemas/drill.schema.json");

    assertHolds(file, withProperties(Files.readString(file), "\"fault\": {", FaultSchemas.drill()));
  }

  /**
   * Replaces one schema's properties, found by their indentation, and keeps the rest as written.
   */
  private static String withProperties(String text, String schema, String properties) {
    Matcher lines =
        Pattern.compile(
                "(?m)^ {4}"
                    + Pattern.quote(schema)
                    + "\n(?: {6}.*\n)*? {6}\"?properties.*\n((?: {8}.*\n)*)")
            .matcher(text);
    assertThat(lines.find()).as("the file has %s", schema).isTrue();
    return text.substring(0, lines.start(1)) + properties + text.substring(lines.end(1));
  }

  @Test
  void whatTheFirstReleasesSchemaAcceptedIsStillValid() throws IOException {
    Schema released = schema(Files.readString(RELEASED));
    Schema current = schema(GuardSchemas.config());
    JsonNode definitions = Json.mapper().readTree(RELEASED.toFile()).get("$defs");
    List<String> guards = new ArrayList<>();
    for (JsonNode value : Json.mapper().readTree(VALUES)) {
      guards.add("\"rateLimited\": [%s]".formatted(value));
      guards.add("\"rateLimited.9\": %s".formatted(value));
      for (var guard : definitions.properties()) {
        guards.add("\"%s\": %s".formatted(guard.getKey(), value));
        for (var attribute : guard.getValue().findPath("properties").properties()) {
          guards.add("\"%s\": {\"%s\": %s}".formatted(guard.getKey(), attribute.getKey(), value));
        }
      }
    }

    List<String> accepted =
        guards.stream()
            .map("{\"version\": 1, \"targets\": {\"a.B#c\": {%s}}}"::formatted)
            .filter(file -> released.validate(file, InputFormat.JSON).isEmpty())
            .toList();

    assertThat(accepted)
        .hasSizeGreaterThan(500)
        .allMatch(file -> current.validate(file, InputFormat.JSON).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "retry: {atempts: 3}",
        "retry: {attempts: 0}",
        "timeout: 500",
        "rateLimited: 100",
        "priority: HIGH",
        "circuitBreaker: {failureRate: 101}"
      })
  void theSchemaRefusesAMistake(String guard) throws IOException {
    String file = "targets: {a.B#c: {" + guard + "}}";

    assertThat(schema(GuardSchemas.config()).validate(file, InputFormat.YAML)).isNotEmpty();
  }

  private static Schema schema(String json) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(json);
  }

  private static void assertHolds(Path file, String generated) throws IOException {
    if (Boolean.getBoolean("schemas.write")) {
      Files.writeString(file, generated);
    }
    assertThat(file).as("%s is stale; run scripts/schemas", file).hasContent(generated);
  }
}
