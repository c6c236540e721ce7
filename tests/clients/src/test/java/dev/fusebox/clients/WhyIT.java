package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.Observed;
import dev.fusebox.control.FailureCause.Kind;
import dev.fusebox.control.FailureStats;
import dev.fusebox.control.Json;
import dev.fusebox.control.remote.InstanceFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A route calls a method, which calls a dependency that really fails. */
class WhyIT {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  static final class Stock {
    @Observed
    static void count(URI dependency) throws IOException, InterruptedException {
      HttpRequest request = HttpRequest.newBuilder(dependency).build();
      if (CLIENT.send(request, BodyHandlers.discarding()).statusCode() != 200) {
        throw new IOException("no stock for card 4111");
      }
    }
  }

  @Test
  void aServerErrorIsTheRootOfItsRouteAndItsMethod() throws Exception {
    try (WebServer server = new WebServer(false, false)) {
      server.misbehave(Trouble.STATUS);
      ask("erring", server.uri("/stock")).join();

      assertRoot("erring", server.uri("/stock"), "It answers 503.");
      assertThat(Agent.targets("*WhyIT$Stock#count").get(0).failures())
          .extracting(
              run -> run.cause().kind(), run -> run.cause().detail(), FailureStats::dependency)
          .contains(tuple(Kind.EXCEPTION, "java.io.IOException", name(server.uri("/stock"))));
      assertThat(Json.write(Agent.INSTANCE.targets())).doesNotContain("card 4111");
    }
  }

  @Test
  void aRefusedConnectionSaysSo() throws Exception {
    try (WebServer server = new WebServer(false, false)) {
      server.misbehave(Trouble.DOWN);
      ask("refused", server.uri("/stock")).join();

      assertRoot("refused", server.uri("/stock"), "Connections are refused.");
    }
  }

  @Test
  void aHangIsExplainedBeforeAnyCallHasEnded() throws Exception {
    CompletableFuture<?> answer;
    try (ServerSocket silent = new ServerSocket(0, 1, LOOPBACK)) {
      URI dependency = URI.create("http://127.0.0.1:" + silent.getLocalPort() + "/stock");
      answer = ask("hanging", dependency);

      assertRoot("hanging", dependency, "Calls hang, with no answer yet.");
      assertThat(answer).isNotDone();
    }
    answer.join();
  }

  /** Serves one request to a route, which has been answered well once before. */
  private static CompletableFuture<?> ask(String route, URI dependency) throws Exception {
    HttpServer service = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    service.createContext(
        "/" + route,
        exchange -> {
          int status = 200;
          try {
            if (exchange.getRequestURI().getQuery() != null) {
              Stock.count(dependency);
            }
          } catch (IOException | InterruptedException e) {
            status = 500;
          }
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
    service.start();
    String url = "http://127.0.0.1:" + service.getAddress().getPort() + "/" + route;
    CLIENT.send(own(url).build(), BodyHandlers.discarding());
    return CLIENT
        .sendAsync(own(url + "?stock").build(), BodyHandlers.discarding())
        .whenCompleteAsync((response, thrown) -> service.stop(0));
  }

  private static void assertRoot(String route, URI dependency, String start) {
    Agent.eventually(
        () ->
            assertThat(insights())
                .filteredOn(insight -> insight.path("target").asText().equals(name(dependency)))
                .singleElement()
                .satisfies(
                    root -> {
                      assertThat(root.path("sentence").asText()).startsWith(start);
                      assertThat(root.path("since").asLong()).isPositive();
                      assertThat(root.path("affected").path(0).asText())
                          .startsWith("route:GET /" + route);
                    }));
  }

  private static JsonNode insights() {
    Path home = Path.of(System.getProperty("agent.home"));
    InstanceFile agent = InstanceFile.find(home, ProcessHandle.current().pid()).orElseThrow();
    HttpRequest request =
        own(agent.url() + "/api/insights")
            .header("Authorization", "Bearer " + agent.token())
            .build();
    try {
      return Json.mapper().readTree(CLIENT.send(request, BodyHandlers.ofString()).body());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** A request that the agent takes for its own, so that the test's client is no dependency. */
  private static HttpRequest.Builder own(String url) {
    return HttpRequest.newBuilder(URI.create(url)).header("User-Agent", "fusebox");
  }

  private static String name(URI dependency) {
    return "http:" + dependency.getAuthority() + dependency.getPath();
  }
}
