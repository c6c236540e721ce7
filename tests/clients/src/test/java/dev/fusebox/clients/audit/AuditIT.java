package dev.fusebox.clients.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.fusebox.control.Json;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Scratch;
import dev.fusebox.harness.TestCertificate;
import dev.fusebox.lab.audit.Audit;
import dev.fusebox.lab.audit.input.AcceptedFindings;
import dev.fusebox.lab.audit.input.AuditRequest;
import dev.fusebox.lab.audit.result.AuditFiles;
import dev.fusebox.lab.audit.result.AuditReport;
import dev.fusebox.lab.audit.result.AuditResult;
import dev.fusebox.lab.audit.result.Finding;
import dev.fusebox.lab.audit.result.FindingKind;
import dev.fusebox.lab.report.render.TerminalReport;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Audits a {@link Store}, whose bugs are known. */
class AuditIT {
  private static final Set<String> HEADERS_AT_DEPENDENCY = ConcurrentHashMap.newKeySet();
  private static final List<String> CLIENTS =
      List.of("jdk", "connection", "okhttp", "apache4", "apache5", "netty");

  private static HttpServer dependency;
  private static HttpsServer tlsDependency;
  private static App store;
  private static String url;
  private static Path config;

  @BeforeAll
  static void start() throws IOException {
    var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    dependency = HttpServer.create(loopback, 0);
    tlsDependency = HttpsServer.create(loopback, 0);
    tlsDependency.setHttpsConfigurator(new HttpsConfigurator(TestCertificate.sslContext()));
    for (HttpServer server : List.of(dependency, tlsDependency)) {
      server.createContext("/", AuditIT::answer);
      server.start();
    }
    config = Files.writeString(Scratch.folder().resolve("fusebox.yaml"), "targets: {}\n");
    store =
        Jvm.of(Store.class)
            .option("config", config)
            .flags(
                "-Dsun.net.httpserver.nodelay=true",
                "-Djavax.net.ssl.trustStore=" + TestCertificate.keyStore(),
                "-Djavax.net.ssl.trustStorePassword=" + TestCertificate.PASSWORD)
            .args(
                "http://127.0.0.1:" + dependency.getAddress().getPort(),
                "https://localhost:" + tlsDependency.getAddress().getPort())
            .start();
    url = store.call("url");
    store.instance();
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!exchange.getRequestURI().getPath().equals("/direct")) {
        HEADERS_AT_DEPENDENCY.addAll(exchange.getRequestHeaders().keySet());
      }
      exchange.getRequestBody().readAllBytes();
      boolean hasBody = exchange.getRequestURI().getPath().startsWith("/body");
      exchange.sendResponseHeaders(200, hasBody ? 2 : -1);
      exchange.getResponseBody().write(hasBody ? "ok".getBytes(UTF_8) : new byte[0]);
    }
  }

  @AfterAll
  static void stop() {
    dependency.stop(0);
    tlsDependency.stop(0);
    try (App running = store) {
      assertThat(running.instance().status().problems()).isEmpty();
      assertThat(running.instance().testers()).isEmpty();
      assertThat(HEADERS_AT_DEPENDENCY).noneMatch("Fusebox-Audit"::equalsIgnoreCase);
    }
  }

  private static Audit auditOf(Collection<String> paths) {
    var requests = paths.stream().map(path -> AuditRequest.of(url + path, null, Map.of(), null));
    return new Audit(requests.toList(), Duration.ofMillis(900), AcceptedFindings.NONE, line -> {})
        .recoveryWithin(Duration.ofSeconds(2));
  }

  @Test
  void itFindsEachPlantedBugAndNothingInItsSoundTwin() throws InterruptedException {
    Map<String, String> planted = new LinkedHashMap<>();
    String table =
        """
        /plain no-timeout
        /timed
        /head-timed no-deadline
        /body-timed
        /abandoned work-outlives
        /crash no-timeout crash
        /fallback no-timeout
        /not-found no-timeout wrong-status
        /trace no-timeout error-leak
        /address no-timeout error-leak
        /sql no-timeout error-leak
        /latched no-recovery
        /storm no-timeout retry-storm
        /hasty no-timeout retry-no-pause
        /patient no-timeout
        /loop no-timeout
        /swallowed lost-write no-timeout
        /admitted no-timeout
        /forgotten
        /cached
        /broken
        /two-posts partial-write no-timeout
        /saga no-timeout
        /two-inserts partial-write no-timeout
        /transaction no-timeout
        /insert-again repeated-write no-timeout
        /merge-again no-timeout
        /jdk/new-key repeated-write no-timeout
        /jdk/key-in-body no-timeout
        /netty/key-in-body no-timeout
        /tls/twice repeated-write no-timeout
        /tls/key-in-body no-timeout
        """;
    table
        .lines()
        .map(line -> (line + " ").split(" ", 2))
        .forEach(row -> planted.put(row[0], row[1].strip()));
    for (String client : CLIENTS) {
      planted.put("/" + client + "/twice", "repeated-write no-timeout");
      // The crash is in the request that this one makes to the service itself.
      planted.put("/via/" + client, "no-timeout crash");
    }

    AuditResult result = auditOf(planted.keySet()).run(store.instance());

    String report = TerminalReport.render(AuditReport.of(result), false);
    Map<String, String> found = new LinkedHashMap<>();
    for (String path : planted.keySet()) {
      var own =
          result.findings().stream().filter(finding -> finding.request().equals("GET " + path));
      found.put(path, own.map(finding -> finding.id().id()).distinct().collect(joining(" ")));
    }
    assertThat(found).as(report).containsAllEntriesOf(planted);
    assertThat(result.findings())
        .allMatch(finding -> finding.lines().get(0).contains("clients.audit"));
    assertThat(row(result, "/broken").problem()).contains("fails with no fault");
    assertThat(row(result, "/cached").notJudged()).anyMatch(why -> why.contains("cache"));
    assertThat(Stream.of("/plain", "/fallback", "/forgotten"))
        .map(path -> row(result, path).dependencies().get(0).role())
        .containsExactly(
            AuditResult.Role.REQUIRED, AuditResult.Role.OPTIONAL, AuditResult.Role.BACKGROUND);
  }

  @Test
  void aRequestThatCannotBeAuditedKeepsTheOthersFromPassing() throws InterruptedException {
    AuditResult result = auditOf(List.of("/broken", "/forgotten")).run(store.instance());

    assertThat(result.findings()).isEmpty();
    assertThat(result.verdict().exitStatus()).isEqualTo(2);
    assertThat(result.conclusion()).startsWith("1 of 2 requests could not be audited. GET /broken");
  }

  private static AuditResult.Request row(AuditResult result, String path) {
    return result.requests().stream()
        .filter(row -> row.name().equals("GET " + path))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void theCommandReportsNoSecretAndFailsOnlyOnNewFindings(@TempDir Path out) throws IOException {
    Path known = Files.writeString(out.resolve("known.yaml"), "findings:\n- id: no-timeout\n");
    Cli.Result result =
        store.cli(
            "audit",
            "--url",
            url + "/trace?token=s3cret",
            "-H",
            "Authorization: s3cret",
            "--patience",
            "100ms",
            "--accept",
            known.toString(),
            "--out",
            out.toString(),
            "--json");

    assertThat(result.status()).as(result.err()).isEqualTo(1);
    JsonNode json = Json.mapper().readTree(result.out());
    assertThat(json.get("findings").findValuesAsText("id")).containsExactly("error-leak");
    assertThat(json.get("accepted").findValuesAsText("id")).containsExactly("no-timeout");
    for (String file : List.of("report.html", "report.md", "report.json", "junit.xml")) {
      assertThat(out.resolve(file)).content(UTF_8).contains("error-leak").doesNotContain("s3cret");
    }
    assertThat(result.err()).doesNotContain("s3cret");
  }

  @Test
  void theFixesFileMendsItsFindings() throws Exception {
    List<String> paths = List.of("/fixable", "/fixable-drip");
    AuditResult first = auditOf(paths).run(store.instance());
    assertThat(first.findings())
        .extracting(Finding::id)
        .containsExactly(FindingKind.NO_TIMEOUT, FindingKind.NO_DEADLINE);

    Files.writeString(config, AuditFiles.fixes(first));
    String dependency = first.findings().get(0).dependency();
    store.await("the new config", () -> store.instance().settings(dependency).stream().findAny());

    AuditResult second = auditOf(paths).run(store.instance());
    assertThat(second.conclusion()).isEqualTo("0 findings in 2 requests.");
  }

  @Test
  void aRequestThatReachesNoAgentCannotBeAudited() throws InterruptedException {
    String elsewhere = "http://127.0.0.1:" + dependency.getAddress().getPort();
    var request = AuditRequest.of(elsewhere + "/direct", null, Map.of(), null);
    AuditResult result =
        new Audit(List.of(request), Duration.ofSeconds(1), AcceptedFindings.NONE, line -> {})
            .run(store.instance());

    assertThat(result.verdict().exitStatus()).isEqualTo(2);
    assertThat(result.conclusion()).contains("reaches no agent");
  }

  @Test
  void stopAllEndsAnAuditAndOtherRequestsAreNeverHit() throws Exception {
    var request = AuditRequest.of(url + "/plain", null, Map.of(), null);
    var audit =
        new Audit(List.of(request), Duration.ofMinutes(5), AcceptedFindings.NONE, line -> {});
    var running = new FutureTask<>(() -> audit.run(store.instance()));
    new Thread(running).start();
    int hangingPolls = 0;
    while (hangingPolls < 10 && !running.isDone()) {
      try (InputStream answer = URI.create(url + "/plain").toURL().openStream()) {
        assertThat(new String(answer.readAllBytes(), UTF_8)).startsWith("ok");
      }
      var dependencies = audit.soFar().requests().get(0).dependencies();
      hangingPolls += !dependencies.isEmpty() && dependencies.get(0).trials().size() == 3 ? 1 : 0;
      Thread.sleep(20);
    }
    store.instance().stopAll();

    assertThat(running.get().conclusion()).isEqualTo("Stop-all ended the audit.");
  }
}
