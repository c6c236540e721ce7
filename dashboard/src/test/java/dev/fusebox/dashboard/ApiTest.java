package dev.fusebox.dashboard;

import static dev.fusebox.dashboard.StubAgent.TARGET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.remote.RemoteInstance;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ApiTest {
  private static final String ODD_NAME = "http:h:1/<b>a+b c&d=\"é\"%2F";
  private static final String POST =
      "POST /api/faults HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
          + Served.TOKEN
          + "\r\n";
  private final StubAgent agent = new StubAgent();
  private Served server;

  @BeforeEach
  void start() throws IOException {
    server = new Served(agent.instance());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aRemoteInstanceReadsWhatTheAgentSaid() {
    EncodedHistogram latency = SampleTarget.histogram(5_000_000, 3);
    agent
        .serving(ODD_NAME, 3, 5)
        .answer(
            "history",
            new History(
                List.of(),
                List.of(
                    new History.Step(
                        1_000, Outcomes.NONE, 1, 2, 3, 4, 5, BreakerState.OPEN, latency))))
        .answer(
            "faults",
            List.of(
                StubAgent.fault(
                    FaultSpec.on(TARGET)
                        .status(503)
                        .body("a\nb")
                        .percent(12.5)
                        .seed(Long.MIN_VALUE)
                        .build(),
                    7)))
        .answer("events", List.of(new Event(1, 2, null, Event.Type.STOP_ALL, "stopped", null)))
        .answer(
            "settings",
            List.of(new Setting(TARGET, "retry.enabled", "false", Setting.Source.LIVE, 5L, "why")));
    List<Function<Instance, Object>> reads =
        List.of(
            Instance::status,
            Instance::targets,
            Instance::faults,
            Instance::switches,
            Instance::exportSettings,
            instance -> instance.histograms("*"),
            instance -> instance.history(ODD_NAME, 9),
            instance -> instance.events(0),
            instance -> instance.settings("*"));
    for (Function<Instance, Object> read : reads) {
      assertThat(read.apply(server.remote())).isEqualTo(read.apply(agent.instance()));
    }
  }

  @Test
  void aRemoteInstanceAsksWhatItWasAsked() {
    FaultSpec spec =
        FaultSpec.on(ODD_NAME)
            .naturalError()
            .delay(Duration.ofMillis(300))
            .whenHeader("X-Tester=ann")
            .build();
    agent.answer("renewFault", StubAgent.fault(spec, 0));
    Consumer<Instance> requests =
        instance -> {
          instance.addFault(spec);
          instance.renewFault("f1", Duration.ofSeconds(10));
          instance.renewFault("f1", null);
          instance.removeFault("f1");
          instance.stopAll();
          instance.set(
              new SettingsChange(TARGET, Map.of("timeout", "1s"), Duration.ofMinutes(1), "note"));
          instance.unset(TARGET, List.of("timeout", "retry.enabled"));
          instance.unset(TARGET, List.of("timeout"), Setting.Layer.LASTING);
          instance.shed(new ShedChange(Switches.Level.LOW, 50, null, null, true, null));
          instance.switchFeature(new FeatureChange("tips", false, null, null));
          instance.shed(new ShedChange(Switches.Level.LOW, 50, null, null));
          instance.changeBreaker(new BreakerChange(TARGET, BreakerChange.Action.OPEN, null));
          instance.resetGuards();
          instance.methods("Orders#*");
          instance.history(ODD_NAME, 9);
        };
    requests.accept(agent.instance());
    List<List<Object>> direct = List.copyOf(agent.calls);
    agent.calls.clear();
    requests.accept(server.remote());
    assertThat(agent.calls).isEqualTo(direct);
  }

  @Test
  void aChangeThatLayInTheSocketOfAFrozenAgentIsNotMade() throws Exception {
    long read =
        Long.parseLong(
            server.get("/api/session").headers().firstValue("Fusebox-Time").orElseThrow());

    String answer =
        server.raw(
            "DELETE /api/faults",
            "Authorization: Bearer " + Served.TOKEN,
            "Fusebox-Sent-At: " + (read - 6_000));

    assertThat(answer).startsWith("HTTP/1.1 412").contains("was not made");
    assertThat(agent.wasAsked("stopAll")).isFalse();
  }

  @Test
  void anAgentsRefusalReachesTheCallerAsTheSameException() {
    for (RuntimeException error :
        List.of(
            new IllegalArgumentException("bad é"),
            new ForbiddenException("faults are off"),
            new NotFoundException("gone"))) {
      agent.fail("addFault", error);
      assertThatThrownBy(() -> server.remote().addFault(FaultSpec.on(TARGET).hang(true).build()))
          .isInstanceOf(error.getClass())
          .hasMessage(error.getMessage());
    }
    assertThatThrownBy(() -> new RemoteInstance(server.remote().url(), "wrong").resetGuards())
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("refused the token");
  }

  @Test
  void badRequestsGetAProblemThatNamesThePlace() throws Exception {
    assertProblem(
        "POST",
        "/api/faults",
        "{\"target\": \"A#b\", \"dealy\": \"1s\"}",
        400,
        "did you mean 'delay'");
    assertProblem("POST", "/api/faults", "{\"target\":\n oops}", 400, "line 2");
    assertProblem("POST", "/api/faults", "", 400, "must be a JSON object");
    assertProblem("POST", "/api/faults", "[".repeat(10_000), 400, "nested deeper");
    assertProblem("POST", "/api/faults", " ".repeat(ApiRequest.MAX_BODY_BYTES + 1), 413, "64 KiB");
    assertProblem("POST", "/api/faults/f1/renew?for=25h", "", 400, "24h at most");
    assertProblem("DELETE", "/api/faults?instance=a", "", 400, "did you mean 'instances'");
    assertProblem("DELETE", "/api/faults?instances=a", "", 400, "not a fleet");
    assertProblem("DELETE", "/api/faults/", "", 404, "");
    assertProblem("DELETE", "/api/settings", "", 400, "target is missing");
    assertProblem("GET", "/api/events?after=soon", "", 400, "not a whole number");
    assertThat(
            server.raw("DELETE /api/faults?instances=%zz", "Authorization: Bearer " + Served.TOKEN))
        .startsWith("HTTP/1.1 400");
    assertProblem("PUT", "/api/faults", "", 405, "");
    assertThat(agent.calls).isEmpty();
  }

  @Test
  void anOversizedBodyIsRefusedBeforeItHasAllCome() throws IOException {
    for (String start :
        List.of(
            "Content-Length: 5000000000\r\n\r\n{",
            "Transfer-Encoding: chunked\r\n\r\nfffffff\r\n"
                + " ".repeat(ApiRequest.MAX_BODY_BYTES + 1))) {
      try (Socket client = server.begin(POST + start)) {
        assertThat(client.getInputStream().readNBytes(12))
            .asString(UTF_8)
            .isEqualTo("HTTP/1.1 413");
      }
    }
  }

  @Test
  void aClientThatSendsAnOversizedBodyBeforeItReadsGetsTheRefusal() throws IOException {
    byte[] kibibyte = new byte[1024];
    try (Socket client = server.begin(POST + "Content-Length: 1048576\r\n\r\n")) {
      client.setSendBufferSize(kibibyte.length);
      for (int sent = 0; sent < 1024; sent++) {
        client.getOutputStream().write(kibibyte);
      }
      assertThat(client.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void everyRouteWithABodyRefusesDeepNesting() throws Exception {
    String deep = "{\"values\":".repeat(3_000) + "1" + "}".repeat(3_000);
    for (String route :
        List.of("faults", "settings", "switches", "shedding", "breakers", "drills", "audits")) {
      assertProblem("POST", "/api/" + route, deep, 400, "nested deeper than 32 levels");
    }
  }

  @Test
  void aBadAuditIsRefusedAndIsNotKept() throws Exception {
    assertProblem("POST", "/api/audits", "{}", 400, "at least one request");
    assertProblem("POST", "/api/audits", "{\"requests\": [{}]}", 400, "has no url");
    assertProblem(
        "POST",
        "/api/audits",
        "{\"requests\": [{\"url\": \"orders\"}]}",
        400,
        "request 1: the URL needs");
    assertThat(server.json("/api/audits")).isEmpty();
  }

  @Test
  void anIdleTargetHasNoPercentilesRatherThanZeros() throws Exception {
    agent.serving(TARGET, 0, 0);
    assertThat(server.json("/api/targets").at("/0/latency/p50").isNull()).isTrue();
  }

  @Test
  void theDetailDrawsAnEndedFaultOnTheCallerOfItsTarget() throws Exception {
    agent.answer(
        "targets",
        List.of(new SampleTarget(TARGET).calling("http:points:80/p", "redis:c:1").build()));
    FaultSpec spec = FaultSpec.on("http:points:80/*").status(503).build();
    agent.answer(
        "endedFaults", List.of(new Fault("f1", spec, 3, List.of(), 1_000, 0, 5_000L, List.of())));
    JsonNode band = server.json("/api/detail?target=com.acme.Orders%23find").at("/bands/0");
    assertThat(band.get("effect").asText()).isEqualTo("status 503 on http:points:80/*");
    assertThat(band.get("to").asLong()).isEqualTo(5_000);
  }

  @Test
  void metricsAreInSecondsAndKeepOddNamesAsText() throws Exception {
    agent.serving(ODD_NAME, 3, 20);
    String target = "target=\"" + ODD_NAME.replace("\"", "\\\"") + "\"";
    assertThat(server.get("/metrics").body())
        .contains(
            "fusebox_calls_total{outcome=\"ok\"," + target + "} 3.0",
            "fusebox_call_duration_seconds_bucket{result=\"ok\"," + target + ",le=\"0.01\"} 0",
            "fusebox_call_duration_seconds_bucket{result=\"ok\"," + target + ",le=\"0.025\"} 3");
  }

  private void assertProblem(String method, String path, String body, int status, String detail)
      throws Exception {
    HttpResponse<String> response = server.send(method, path, body);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
    assertThat(Json.mapper().readTree(response.body()).get("detail").asText())
        .contains(detail)
        .doesNotContain("dev.fusebox", "jackson");
  }
}
