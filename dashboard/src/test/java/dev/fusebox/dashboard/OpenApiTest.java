package dev.fusebox.dashboard;

import static dev.fusebox.dashboard.StubAgent.TARGET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.GuardDescription;
import dev.fusebox.control.History;
import dev.fusebox.control.Json;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.Setting;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TraceReport;
import dev.fusebox.control.TracedCall;
import dev.fusebox.control.fleet.Fleet;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class OpenApiTest {
  private static Fleet fleet;
  private static Served server;
  private static JsonNode api;

  @BeforeAll
  static void start() throws Exception {
    fleet = Fleet.of(Map.of("a", agentWithOneOfEverything().instance()));
    server = new Served(fleet);
    api =
        Json.mapper()
            .valueToTree(
                new Load(LoadSettings.builder().build())
                    .loadFromString(server.get("/api/openapi.yaml").body()));
    // Closed, so that a field which the file does not mention is a mistake too.
    api.at("/components/schemas")
        .properties()
        .forEach(
            schema -> {
              if (schema.getValue().has("properties") && !schema.getKey().equals("FaultSpec")) {
                ((ObjectNode) schema.getValue()).put("unevaluatedProperties", false);
              }
            });
  }

  @AfterAll
  static void stop() {
    server.close();
    fleet.close();
  }

  @Test
  void itListsExactlyTheRoutesAndTheirParameters() {
    List<String> described = new ArrayList<>();
    api.get("paths")
        .properties()
        .forEach(
            path ->
                path.getValue()
                    .properties()
                    .forEach(
                        operation ->
                            described.add(
                                operation.getKey().toUpperCase(Locale.ROOT)
                                    + " "
                                    + path.getKey()
                                    + queryParameters(operation.getValue()))));
    assertThat(server.dashboard.routes())
        .extracting(route -> route.method() + " " + route.path() + route.parameters())
        .containsExactlyInAnyOrderElementsOf(described);
  }

  @Test
  void itListsEveryFieldOfAFault() {
    assertThat(api.at("/components/schemas/FaultSpec/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(FaultBuilder.KEYS);
  }

  @Test
  void everyAnswerFitsItsSchema() throws Exception {
    for (Routes.Route route : server.dashboard.routes()) {
      JsonNode schema =
          api.get("paths")
              .get(route.path())
              .at("/get/responses/200/content/application~1json/schema");
      if (route.method().equals("GET") && !schema.isMissingNode() && !route.path().contains("{")) {
        String query =
            route.path().equals("/api/traces")
                ? "tester=a%3Db"
                : route.parameters().stream()
                    .filter(Set.of("target", "pattern")::contains)
                    .map(name -> name + "=" + URLEncoder.encode(TARGET, UTF_8))
                    .collect(Collectors.joining());
        assertFits(server.json(route.path() + "?" + query), schema);
      }
    }
    assertFits(server.json("/api/nothing"), api.at("/components/schemas/Problem"));
    try (Served.FrameReader frames = server.stream()) {
      assertFits(frames.next(), api.at("/components/schemas/Frame"));
    }
  }

  @Test
  void aDrillFitsItsSchema() {
    DrillView drill =
        new DrillView(
            "1",
            "knee",
            null,
            1,
            "FAILED",
            List.of("began"),
            List.of(new DrillView.Finding("p99", false, "3 s", "a queue", null)),
            "It fails.",
            true,
            false,
            null);
    assertFits(Json.mapper().valueToTree(drill), api.at("/components/schemas/Drill"));
  }

  private static void assertFits(JsonNode answer, JsonNode schema) {
    ObjectNode whole = schema.deepCopy();
    whole.set("components", api.get("components"));
    assertThat(
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(whole)
                .validate(answer))
        .as("%s", answer)
        .isEmpty();
  }

  private static List<String> queryParameters(JsonNode operation) {
    return operation
        .path("parameters")
        .valueStream()
        .map(reference -> api.at(reference.get("$ref").asText().substring(1)))
        .filter(parameter -> parameter.get("in").asText().equals("query"))
        .map(parameter -> parameter.get("name").asText())
        .toList();
  }

  private static TraceReport traceOfOneCall() {
    var write = new TracedCall.Write("key", null);
    var call =
        new TracedCall(
            TARGET, "a", "POST", null, "b", List.of("c"), 1, 2, null, 0, true, true, 0, write, 0);
    var thrown = new TraceReport.Thrown(List.of("d"), null);
    return new TraceReport(1, List.of(call), false, List.of(thrown), List.of("shop:80"));
  }

  private static StubAgent agentWithOneOfEverything() {
    Fault fault = StubAgent.fault(FaultSpec.on(TARGET).naturalError().note("why").build(), 1);
    History.Step step =
        new History.Step(
            1_000,
            Outcomes.NONE,
            0,
            0,
            0,
            1,
            1,
            BreakerState.OPEN,
            SampleTarget.histogram(1_000, 1));
    List<Setting> settings =
        List.of(new Setting(TARGET, "timeout.value", "1s", Setting.Source.LIVE, 1L, null));
    return new StubAgent()
        .serving(TARGET, 1, 1)
        .answer(
            "targets",
            List.of(
                new SampleTarget(TARGET)
                    .breaker(BreakerState.OPEN, 10, 100)
                    .limit("5/s", "TOKEN_BUCKET", true)
                    .build()))
        .answer(
            "status",
            new Status(
                1,
                "shop",
                "1.0",
                1,
                true,
                List.of(new Status.Problem(Status.Problem.Kind.HOOK, "a", "b")),
                List.of("c"),
                Status.Redis.NONE,
                0,
                List.of()))
        .answer("trace", traceOfOneCall())
        .answer("faults", List.of(fault))
        .answer("endedFaults", List.of(fault))
        .answer("history", new History(List.of(step), List.of(step)))
        .answer("events", List.of(new Event(1, 1, TARGET, Event.Type.SETTING, "set", null)))
        .answer(
            "guards",
            List.of(
                new GuardDescription(
                    "timeout",
                    "Timeout",
                    List.of(
                        new GuardDescription.Attribute(
                            "value", "The limit.", null, List.of(), List.of(TargetKind.METHOD))),
                    List.of(new GuardDescription.Mode("Off", Map.of("enabled", "false"))))))
        .answer("settings", settings)
        .answer("liveSettings", settings)
        .answer(
            "switches",
            new Switches(
                List.of(new Switches.Feature("tips", false, List.of(TARGET), null, null)),
                new Switches.Shedding(Switches.Level.LOW, 5, 1L, null)));
  }
}
