package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.RateLimitedException;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.edge.Web.Reply;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.PostgresServer;
import dev.fusebox.harness.Scratch;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The sample's gateway, which has served requests before the agent is attached to it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClinicIT {
  private PostgresServer postgres;
  private App visits;
  private App gateway;
  private int port;

  /** The annotations are there only so that a fault can throw one of their exceptions. */
  Jvm gateway() {
    return Jvm.launching(
        "-cp",
        Build.file("samples/clinic/gateway/target/gateway.jar")
            + File.pathSeparator
            + Build.annotationsJar(),
        "org.springframework.boot.loader.launch.JarLauncher");
  }

  @BeforeAll
  void start() {
    int visitsPort = Scratch.freePort();
    gateway =
        gateway()
            // Java 17 keeps a detached agent's class loader in a cache of its own.
            .jdk(Jdk.release(25))
            .flags("-XX:SoftRefLRUPolicyMSPerMB=0")
            .withoutAgent()
            .args("--server.port=0", "--visits.url=http://127.0.0.1:" + visitsPort)
            .args("--resilience4j.timelimiter.configs.default.timeoutDuration=2m")
            // A breaker keeps its latest exceptions, and those keep the calls that they came from.
            .args("--resilience4j.circuitbreaker.configs.default.eventConsumerBufferSize=1")
            .start();
    postgres = PostgresServer.start();
    visits =
        Jvm.ofJar(Build.file("samples/clinic/visits/target/visits.jar"))
            .withoutAgent()
            .args(
                "--server.port=" + visitsPort, "--spring.datasource.url=" + postgres.jdbcUrl(false))
            .start();
    port = Integer.parseInt(gateway.awaitOutput("Netty started on port (\\d+)").group(1));
    visits.awaitOutput("Started VisitsService");
    eventually(() -> assertThat(get("/api/pets").body()).contains("Pet 11"));
    String options = "port=0,home=" + gateway.home();
    assertThat(gateway.cli("attach", Long.toString(gateway.pid()), options).status()).isZero();
  }

  @AfterAll
  void stop() {
    gateway.kill();
    visits.kill();
    postgres.close();
  }

  private Reply get(String path, String... headers) throws Exception {
    return Web.send("GET", port, path, headers);
  }

  private static void eventually(ThrowingRunnable check) {
    await().pollDelay(Duration.ZERO).atMost(Child.PATIENCE).untilAsserted(check);
  }

  private Reply getWith(FaultBuilder fault, String path, String... headers) throws Exception {
    gateway.instance().addFault(fault.build());
    try {
      return get(path, headers);
    } finally {
      gateway.instance().stopAll();
    }
  }

  @Test
  void routesAreNamedByIdOrTemplateAndWiredToTheirDependencies() throws Exception {
    for (String path : List.of("/api/pets/1", "/summary/1", "/unavailable", "/.env", "/admin")) {
      get(path);
    }

    eventually(
        () -> {
          assertThat(gateway.instance().targets())
              .filteredOn(target -> target.kind() == TargetKind.ROUTE)
              .extracting(TargetStats::name)
              .containsExactlyInAnyOrder(
                  "route:visits",
                  "route:GET /summary/{id}",
                  "route:GET /unavailable",
                  "route:(unmatched)");
          assertThat(gateway.target("route:(unmatched)").calls()).isEqualTo(2);
          assertThat(gateway.target("route:visits").dependencies())
              .anyMatch(name -> name.endsWith("/pets/*"));
          assertThat(gateway.target("/summary/{id}").dependencies())
              .anyMatch(name -> name.endsWith("/pets/*/visits"));
        });
  }

  @Test
  void aGatewaysRouteTakesFaults() throws Exception {
    FaultBuilder fault = FaultSpec.on("route:visits").delay(Duration.ofMillis(10));

    assertThat(getWith(fault, "/api/pets/1").body()).contains("Pet 1");
    assertThat(getWith(fault.status(502).body("down"), "/api/pets/1"))
        .isEqualTo(new Reply(502, "", "", "down"));
  }

  @Test
  void aRequestThatTheGatewayForwardsToItsFallbackFailsUnderItsOwnRoute() throws Exception {
    get("/api/pets/1");
    eventually(() -> gateway.target("route:visits"));
    long failed = gateway.target("route:visits").outcomes().failed();

    assertThat(getWith(FaultSpec.on("http:*").status(500), "/api/pets/1").status()).isEqualTo(503);

    eventually(
        () -> assertThat(gateway.target("route:visits").outcomes().failed()).isGreaterThan(failed));
  }

  @Test
  void aHeldFaultFindsTheSecondOfTwoCallsThroughTheLoadBalancerAndTheBreaker() throws Exception {
    FaultBuilder fault =
        FaultSpec.on("http:*").path("/pets/*/visits").status(500).whenHeader("x-tester=ada");

    assertThat(getWith(fault, "/summary/1", "X-Tester", "ada").body()).contains("[]");
    assertThat(getWith(fault, "/summary/1", "X-Tester", "bob").body()).contains("check-up");
  }

  @Test
  void aRefusalIsAnsweredBeforeSpringBootLogsIt() throws Exception {
    FaultBuilder fault = FaultSpec.on("route:*").error(RateLimitedException.class.getName());

    for (String path : List.of("/api/pets/1", "/summary/1")) {
      assertThat(getWith(fault, path))
          .isEqualTo(new Reply(429, "limited", "1", "Too Many Requests"));
    }
    assertThat(gateway.out()).doesNotContain("RateLimitedException");
  }

  @Test
  void aGatewaysRouteTakesAFixedAnswerATimeoutAndALimit() throws Exception {
    try {
      set("fallback.status", "200");
      set("fallback.body", "{}");
      Reply fixed = new Reply(200, "degraded", "", "{}");
      assertThat(getWith(FaultSpec.on("http:*").status(502).body("down"), "/api/pets/1"))
          .isEqualTo(fixed);
      assertThat(get("/api/pets/1").body()).contains("Pet 1");

      set("timeout.value", "20ms");
      assertThat(getWith(FaultSpec.on("http:*").hang(true), "/api/pets/1")).isEqualTo(fixed);

      unset();
      set("rateLimited.value", "1/h");
      assertThat(get("/api/pets/1").body()).contains("Pet 1");
      assertThat(get("/api/pets/1").outcome()).isEqualTo("limited");
    } finally {
      unset();
    }
  }

  private void set(String key, String value) {
    gateway.instance().set(new SettingsChange("route:visits", Map.of(key, value), null, null));
  }

  private void unset() {
    gateway.instance().unset("route:visits", List.of(), Setting.Layer.LASTING);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aDetachLeavesNothingInThePoolsAndCachesThatRequestsUsed() throws Exception {
    assertThat(gateway.instance().status().problems()).isEmpty();
    String pid = Long.toString(gateway.pid());

    assertThat(gateway.cli("detach", pid).status()).isZero();

    assertThat(get("/summary/1").body()).contains("check-up");
    assertThat(get("/api/pets/1").body()).contains("Pet 1");
    List<String> histogram = List.of(Jdk.release(25).tool("jcmd"), pid, "GC.class_histogram");
    await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(
                        Child.run(histogram)
                            .lines()
                            .filter(line -> line.contains("dev.fusebox.core.")))
                    .isEmpty());
  }
}
