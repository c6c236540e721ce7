package dev.fusebox.tests.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.control.Json;
import dev.fusebox.control.text.Durations;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.KafkaServer;
import dev.fusebox.harness.PostgresServer;
import dev.fusebox.harness.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Audits each service with the packaged jar, and holds the findings against its {@link Case}s. A
 * round takes minutes, so {@code scripts/audit-corpus} runs it and the build does not.
 */
class CorpusAudit {
  private static final Duration LONGEST_AUDIT = Duration.ofMinutes(15);

  private static HttpServer partner;
  private static PostgresServer database;
  private static KafkaServer broker;

  @BeforeAll
  static void startDependencies() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    partner = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    partner.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          byte[] answer =
              "{\"id\": \"%s\", \"at\": \"%s\"}"
                  .formatted(UUID.randomUUID(), Instant.now())
                  .getBytes(UTF_8);
          exchange.sendResponseHeaders(200, answer.length);
          exchange.getResponseBody().write(answer);
          exchange.close();
        });
    partner.start();
    database = PostgresServer.start();
    broker = KafkaServer.start();
  }

  @AfterAll
  static void stopDependencies() {
    partner.stop(0);
    database.close();
    broker.close();
  }

  static Stream<Arguments> rounds() {
    return IntStream.rangeClosed(1, Integer.getInteger("rounds", 1))
        .boxed()
        .flatMap(
            round ->
                Stream.of(
                        MvcService.class, FluxService.class, JaxRsService.class, KafkaService.class)
                    .filter(
                        type -> type.getSimpleName().startsWith(System.getProperty("service", "")))
                    .map(type -> Arguments.of(round, type)));
  }

  @ParameterizedTest(name = "round {0}, {1}")
  @MethodSource("rounds")
  void everyPlantedBugIsFoundAndNothingElse(int round, Class<?> service) throws IOException {
    List<Handler> handlers =
        Handler.of(service).stream()
            .filter(handler -> handler.name().matches(System.getProperty("cases", ".*")))
            .toList();
    Path out =
        Build.root().resolve("tests/corpus/target/audit/" + service.getSimpleName() + "-" + round);
    try (App app = start(service)) {
      String url = "http://127.0.0.1:" + app.awaitOutput("^listening on (\\d+)$").group(1);
      try (Bystander bystander = new Bystander(url, handlers)) {
        JsonNode report = audit(app, url, handlers, out);
        List<String> found = new ArrayList<>();
        report
            .get("findings")
            .forEach(
                each -> found.add(each.get("request").asText() + ": " + each.get("id").asText()));
        System.out.printf(
            "Round %d, %s: %d findings in %d requests, in %.0f s, beside %d other requests%n",
            round,
            service.getSimpleName(),
            found.size(),
            handlers.size(),
            report.get("seconds").asDouble(),
            bystander.sent());
        assertSoftly(
            softly -> {
              softly
                  .assertThat(found.stream().distinct())
                  .containsExactlyInAnyOrderElementsOf(
                      handlers.stream().flatMap(Handler::findings).toList());
              softly
                  .assertThat(report.findValues("problem"))
                  .as("requests that could not be audited")
                  .allMatch(JsonNode::isNull);
              softly.assertThat(bystander.failures()).as("other requests that failed").isEmpty();
              softly.assertThat(app.instance().faults()).isEmpty();
              softly.assertThat(app.instance().status().problems()).isEmpty();
            });
      }
    }
  }

  private static App start(Class<?> service) {
    return Jvm.of(service)
        .option("faults", "on")
        .flags(
            "-Dpartner=http://127.0.0.1:" + partner.getAddress().getPort(),
            "-Dbroker=" + broker.address(),
            "-Ddatabase=" + database.jdbcUrl(false))
        .start();
  }

  private static JsonNode audit(App app, String url, List<Handler> handlers, Path out)
      throws IOException {
    StringBuilder yaml = new StringBuilder("version: 1\nrequests:\n");
    for (Handler handler : handlers) {
      yaml.append(
          "  - {name: %s, method: %s, url: '%s/%s'}\n"
              .formatted(handler.name(), handler.method(), url, handler.name()));
    }
    Path file = Files.writeString(Scratch.folder().resolve("audit.yaml"), yaml);
    Files.deleteIfExists(out.resolve("report.json"));
    String patience = Durations.format(Surroundings.PATIENCE);
    Jvm command =
        Cli.command(
            app.home(), "audit", file.toString(), "--patience", patience, "--out", out.toString());
    try (App audit = command.start()) {
      await().atMost(LONGEST_AUDIT).until(() -> !audit.isAlive());
      if (!Files.exists(out.resolve("report.json"))) {
        throw audit.failure("The audit wrote no report");
      }
    }
    return Json.mapper().readTree(out.resolve("report.json").toFile());
  }
}
