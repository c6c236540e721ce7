package dev.fusebox.tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Json;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentApiIT {
  private static final int STOP_PORT = Scratch.freePort();
  private static final Path LOADED = Scratch.folder().resolve("classes.log");
  private static App app;
  private static Api api;

  @BeforeAll
  static void start() {
    app =
        Jvm.of(Service.class)
            .flags("-DSTOP.PORT=" + STOP_PORT, "-Xlog:class+load:file=" + LOADED)
            .start();
    api = new Api(app.instanceFile().url(), app.instanceFile().token());
    app.call("failures", "plain", "0");
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @AfterEach
  void endFaults() {
    api.json("DELETE", "/api/faults", "", 204);
  }

  @Test
  void aFaultIsInForceWhenItIsAnsweredAndGoneWhenItIsDeleted() {
    String id = api.fault("plain", "'error': true, 'note': '<b>why</b>'", 201).get("id").asText();
    assertThat(app.call("failures", "plain", "50")).isEqualTo("50");
    assertThat(api.get("/api/faults").at("/0/hits").asLong()).isEqualTo(50);
    api.json("DELETE", "/api/faults/" + id, "", 204);
    assertThat(app.call("failures", "plain", "50")).isEqualTo("0");
    api.json("DELETE", "/api/faults/" + id, "", 404);
    app.await(
        "the change in the log",
        () -> Optional.of(app.err()).filter(log -> log.contains("<b>why</b>")));
    assertThat(app.err() + app.out()).doesNotContain(api.token());
  }

  @Test
  void noPerCentNeverFiresAndImpossibleFaultsAreRefused() {
    api.fault("plain", "'error': true, 'percent': 0", 201);
    assertThat(app.call("failures", "plain", "500")).isEqualTo("0");
    api.fault("plain", "'error': true, 'percent': 150", 400);
    api.fault("plain", "'delay': '2ms', 'jitter': '3ms'", 400);
    api.fault("plain", "'error': 'java.lang.String'", 400);
    api.json("POST", "/api/faults", "{'error': true}", 400);
    assertThat(api.get("/api/faults")).hasSize(1);
  }

  @Test
  void aMisspeltMethodShowsNoMatchesAndSaysSo() {
    assertThat(api.fault("palin", "'error': true", 201).get("matched")).isEmpty();
    assertThat(api.get("/api/insights").findValuesAsText("kind")).contains("faultMatchesNothing");
  }

  @Test
  void readersTakeNothingFromOneAnother() {
    CompletableFuture<String> work =
        CompletableFuture.supplyAsync(
            () -> app.call("busyOnFourThreads"), task -> new Thread(task).start());
    List<CompletableFuture<Long>> readers =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> readUntil(work), task -> new Thread(task).start()))
            .limit(3)
            .toList();
    assertThat(readers).extracting(CompletableFuture::join).containsOnly(100_000L);
    assertThat(app.instance().histograms("*#busy").get(0).all().decode().getTotalCount())
        .isEqualTo(100_000);
  }

  @Test
  void stalledClientsHoldUpNeitherTheApplicationNorAnotherClient() throws IOException {
    String headers =
        " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + api.token() + "\r\n";
    List<String> stalls =
        List.of(
            "GET /api/stream" + headers + "\r\n",
            ("GET /metrics" + headers + "\r\n").repeat(20),
            "POST /api/settings" + headers + "Content-Length: 99\r\n\r\n{",
            "GET /" + headers);
    List<Socket> clients = new ArrayList<>();
    try {
      for (int i = 0; i < 18 * stalls.size(); i++) {
        Socket client =
            new Socket(InetAddress.getLoopbackAddress(), URI.create(api.url()).getPort());
        clients.add(client);
        client.getOutputStream().write(stalls.get(i % stalls.size()).getBytes(UTF_8));
      }
      assertThat(app.call("failures", "plain", "10000")).isEqualTo("0");
      api.fault("plain", "'error': true", 201);
      assertThat(app.call("failures", "plain", "10")).isEqualTo("10");
    } finally {
      for (Socket client : clients) {
        client.close();
      }
    }
  }

  @Test
  void refusalsHaveTheirOwnCounterAndNoLatency() {
    app.call("failures", "slow", "1010");
    JsonNode slow = api.target("slow");
    assertThat(
            List.of(
                "/calls", "/outcomes/failed", "/outcomes/open", "/latency/count", "/breaker/state"))
        .extracting(path -> slow.at(path).asText())
        .containsExactly("1010", "10", "1000", "10", "OPEN");
    assertThat(slow.at("/latency/p50").asDouble()).isGreaterThanOrEqualTo(20);
    String detail = "/api/detail?target=" + URLEncoder.encode(slow.get("name").asText(), UTF_8);
    assertThat(api.get(detail).get("events").findValuesAsText("type")).contains("BREAKER_OPENED");
    await()
        .atMost(Child.PATIENCE)
        .until(() -> api.get(detail).get("fine").findValuesAsText("breaker").contains("OPEN"));
  }

  @Test
  void aRetriedCallCountsOnce() {
    assertThat(app.call("failures", "retried", "1")).isEqualTo("0");
    JsonNode retried = api.target("retried");
    assertThat(List.of("/calls", "/outcomes/failed", "/attempts", "/retries", "/fallbacks"))
        .extracting(path -> retried.at(path).asLong())
        .containsExactly(1L, 1L, 3L, 2L, 1L);
  }

  @Test
  void aMethodIsListedBeforeItsFirstCallWithNoData() {
    assertThat(api.target("idle").at("/latency/p50").isNull()).isTrue();
    assertThat(api.target("idle").at("/recent/latency/p99").isNull()).isTrue();
  }

  @Test
  void theDashboardLeavesTheStopPortOfTheApplicationsJettyFree() throws IOException {
    api.get("/api/status");
    try (ServerSocket free = new ServerSocket(STOP_PORT, 1, InetAddress.getLoopbackAddress())) {
      assertThat(free.isBound()).isTrue();
    }
  }

  @Test
  void servingStartsNeitherJmxNorLogging() throws IOException {
    assertThat(api.send("GET", "/metrics", "").statusCode()).isEqualTo(200);
    api.fault("plain", "'error': true", 201);
    assertThat(Files.readAllLines(LOADED))
        .anyMatch(line -> line.contains("io.javalin.Javalin "))
        .noneMatch(
            line ->
                line.contains("java.lang.management.ManagementFactory ")
                    || line.contains("java.util.logging.LogManager "));
  }

  @Test
  void promtoolAcceptsTheMetricsTheAlertsAndGrafanasQueries(@TempDir Path folder)
      throws IOException {
    String metrics = api.send("GET", "/metrics", "").body();
    assertThat(metrics)
        .contains("fusebox_feature_enabled{feature=\"<img src=x> \\\"tips\\\" \\\\ {é}\"} 1.0");
    Child check =
        new Child(
            new ProcessBuilder("promtool", "check", "metrics")
                .redirectInput(Files.writeString(folder.resolve("metrics"), metrics).toFile()));
    assertThat(check.awaitExit()).as(check.out() + check.err()).isZero();

    String alerts =
        Files.readString(
            Files.copy(Build.file("monitoring/alerts.yaml"), folder.resolve("alerts.yaml")));
    Path cases =
        Files.copy(
            Build.file("tests/api/src/test/resources/alerts-test.yaml"),
            folder.resolve("test.yaml"));
    assertThat(Child.run(List.of("promtool", "test", "rules", cases.toString())))
        .contains("SUCCESS");

    String grafana = Files.readString(Build.file("monitoring/grafana.json"));
    List<Map<String, String>> queries =
        Json.read(grafana, JsonNode.class).findValuesAsText("expr").stream()
            .map(
                query ->
                    Map.of(
                        "alert",
                        "Query" + Integer.toHexString(query.hashCode()),
                        "expr",
                        query.replace("$__rate_interval", "1m")))
            .toList();
    Path rules =
        Files.writeString(
            folder.resolve("grafana.yaml"),
            Json.write(Map.of("groups", List.of(Map.of("name", "grafana", "rules", queries)))));
    assertThat(Child.run(List.of("promtool", "check", "rules", rules.toString())))
        .contains("SUCCESS");

    assertThat(Pattern.compile("fusebox_\\w+").matcher(alerts + grafana).results())
        .isNotEmpty()
        .allSatisfy(name -> assertThat(metrics).containsPattern("(?m)^" + name.group() + "[ {]"));
  }

  private static long readUntil(CompletableFuture<?> work) {
    long calls = 0;
    for (boolean last = false; !last; ) {
      last = work.isDone();
      JsonNode busy = api.target("busy");
      assertThat(busy.get("calls").asLong())
          .isGreaterThanOrEqualTo(calls)
          .isEqualTo(busy.at("/outcomes/ok").asLong());
      assertThat(
              Stream.of("p50", "p90", "p99", "max")
                  .map(name -> busy.get("latency").get(name).asDouble()))
          .isSorted();
      calls = busy.get("calls").asLong();
    }
    return calls;
  }
}
