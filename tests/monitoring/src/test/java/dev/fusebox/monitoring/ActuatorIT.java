package dev.fusebox.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jvm;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What the owner of a Spring Boot service sees, with the agent there from the start. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ActuatorIT {
  private final HttpClient client = HttpClient.newHttpClient();
  private App app;
  private String url;

  @BeforeAll
  void start() {
    app =
        Jvm.of(BootApp.class)
            .option("port", "off")
            .args("--server.port=0", "--server.address=127.0.0.1")
            .args("--management.endpoints.web.exposure.include=metrics,prometheus")
            .args("--management.metrics.tags.shop=north")
            .args("--management.tracing.sampling.probability=1")
            .start();
    url = "http://127.0.0.1:" + app.awaitOutput("Netty started on port (\\d+)").group(1);
  }

  @AfterAll
  void stop() {
    app.kill();
  }

  private String get(String path) throws Exception {
    HttpRequest request = HttpRequest.newBuilder(URI.create(url + path)).build();
    return client.send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  @Test
  void actuatorServesTheMetersUnderTheAgentsOwnNamesWithoutItsPort() throws Exception {
    get("/shop/plain");
    String labels = "shop=\"north\",target=\"" + Shop.class.getName() + "#plain\"} 1";

    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(get("/actuator/prometheus"))
                    .contains("fusebox_calls_total{outcome=\"ok\"," + labels)
                    .contains("fusebox_call_duration_seconds_count{result=\"ok\"," + labels)
                    .contains("fusebox_build_info{", "target=\"route:GET /shop/{method}\""));
    assertThat(get("/actuator/metrics/fusebox.calls")).contains("Calls by outcome.", "#plain");
    assertThat(app.out()).doesNotContain("WARN");
  }

  @Test
  void theRequestsSpanHasTheEventsThoughWebFluxMakesNoSpanCurrent() throws Exception {
    assertThat(get("/shop/flaky")).isEqualTo("spare");

    assertThat(app.awaitOutput("span http get .*#flaky.*").group())
        .contains("fusebox.retry=2", "[fusebox.retry, fusebox.retry, fusebox.fallback]");
  }

  @Test
  void aCurrentSpanOfMicrometerTracingHasTheEvents() throws Exception {
    get("/shop/limited");
    assertThat(get("/inner/limited")).isEqualTo("spare");

    assertThat(app.awaitOutput("span inner .*").group())
        .contains("fusebox.refusal=limited", "[fusebox.refusal, fusebox.fallback]");
  }
}
