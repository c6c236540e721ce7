package dev.fusebox.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecurityTest {
  private static final String WRITER = "Authorization: Bearer " + Served.TOKEN;
  private static final String READER = "Authorization: Bearer " + Served.READ_TOKEN;
  private static final StubAgent agent = new StubAgent();
  private static Served server;

  @BeforeAll
  static void start() throws IOException {
    server = new Served(agent.instance());
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void forgetCalls() {
    agent.calls.clear();
  }

  @Test
  void everyRouteNeedsTheToken() throws IOException {
    for (Routes.Route route : server.dashboard.routes()) {
      String line = route.method() + " " + route.path().replace("{id}", "page.js");
      assertThat(server.raw(line))
          .as(line)
          .startsWith("HTTP/1.1 401")
          .contains("WWW-Authenticate: Bearer", "application/problem+json");
      assertThat(server.raw(line, WRITER + "x")).as(line).startsWith("HTTP/1.1 401");
    }
    assertThat(agent.calls).isEmpty();
  }

  @Test
  void aTokenInAQueryOrCookieDoesNotCount() throws IOException {
    assertThat(
            server.raw("GET /api/targets?token=" + Served.TOKEN, "Cookie: token=" + Served.TOKEN))
        .startsWith("HTTP/1.1 401");
  }

  @Test
  void theReadTokenReadsAndChangesNothing() throws IOException {
    for (Routes.Route route : server.dashboard.routes()) {
      if (!route.method().equals("GET")) {
        assertThat(server.raw(route.method() + " " + route.path().replace("{id}", "f1"), READER))
            .startsWith("HTTP/1.1 403");
      }
    }
    assertThat(agent.calls).isEmpty();
    assertThat(server.raw("GET /metrics", READER)).startsWith("HTTP/1.1 200");
    assertThat(server.raw("GET /api/session", READER)).contains("\"canWrite\":false");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Host: shop.example",
        "Host: localhost.shop.example",
        "Host: 127.0.0.1.shop.example:7070",
        "Origin: https://shop.example",
        "Origin: http://localhost.shop.example",
        "Origin: null"
      })
  void anotherSiteIsRefusedEvenWithTheToken(String header) throws IOException {
    assertThat(server.raw("DELETE /api/faults", WRITER, header)).startsWith("HTTP/1.1 403");
    assertThat(server.raw("GET /", header)).startsWith("HTTP/1.1 403");
    assertThat(agent.calls).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost:9999", "LOCALHOST", "127.0.0.1:1", "[::1]:8080"})
  void aLoopbackNameOnAnyPortPasses(String site) throws IOException {
    assertThat(server.raw("GET /api/targets", WRITER, "Host: " + site, "Origin: http://" + site))
        .startsWith("HTTP/1.1 200")
        .contains("Content-Security-Policy: default-src 'none'", "nosniff", "no-store")
        .doesNotContain("Access-Control", "Set-Cookie", "Server:");
  }

  @Test
  void beyondLoopbackAnyNameMayLeadToItButNoOtherSiteMayUseIt() throws IOException {
    try (Served open = new Served(agent.instance(), new InetSocketAddress(0))) {
      String host = "Host: orders.shop.example:7070";

      assertThat(open.raw("GET /metrics", READER, host)).startsWith("HTTP/1.1 200");
      assertThat(
              open.raw("GET /api/status", WRITER, host, "Origin: http://orders.shop.example:7070"))
          .startsWith("HTTP/1.1 200");
      assertThat(open.raw("GET /api/status", host)).startsWith("HTTP/1.1 401");
      assertThat(open.raw("DELETE /api/faults", WRITER, host, "Origin: http://other.example"))
          .startsWith("HTTP/1.1 403");
      assertThat(agent.wasAsked("stopAll")).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"/vendor/uplot/dist/uPlot.esm.js", "/vendor/lit-html/directives/repeat.js"})
  void thePagesLibrariesNeedNoToken(String path) throws IOException {
    assertThat(server.raw("GET " + path)).startsWith("HTTP/1.1 200").contains("text/javascript");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/../openapi.yaml",
        "/js/../../dev/fusebox/dashboard/Gate.class",
        "/vendor/uplot/../../lit-html/3.3.1/lit-html.js",
        "/%2e%2e/x.js",
        "//api/targets",
        "/%61pi/targets",
        "/nothing.js"
      })
  void noPathLeavesThePagesFolder(String path) throws IOException {
    assertThat(server.raw("GET " + path))
        .startsWith("HTTP/1.1 4")
        .contains("application/problem+json");
  }

  @Test
  void optionsDoNotPrintTheirTokensOrAcceptOneSecretForBothRoles() {
    assertThat(new DashboardOptions(null, "secret-1", "secret-2").toString())
        .doesNotContain("secret");
    assertThatThrownBy(() -> new DashboardOptions(null, "same", "same"))
        .hasMessageContaining("must differ");
  }
}
