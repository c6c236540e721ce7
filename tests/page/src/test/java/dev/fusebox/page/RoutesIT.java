package dev.fusebox.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page on a service with no annotations, whose dependencies really stop and hang. */
class RoutesIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static HttpServer healthy;
  private static HttpServer stock;
  private static ServerSocket silent;
  private static App app;
  private static String url;

  @BeforeAll
  static void start() throws IOException {
    healthy = dependency();
    stock = dependency();
    silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    app =
        Jvm.of(UnannotatedApp.class)
            .flags(
                "-Dpets=" + healthy.getAddress().getPort(),
                "-Dpoints=" + healthy.getAddress().getPort(),
                "-Dstock=" + stock.getAddress().getPort(),
                "-Dmail=" + silent.getLocalPort())
            .start();
    url = "http://127.0.0.1:" + app.awaitOutput("listens on (\\d+)$").group(1);
  }

  @AfterEach
  void undoEveryChange() {
    app.instance().liveChanges().forEach(change -> change.undoOn(app.instance()));
  }

  @AfterAll
  static void stop() throws IOException {
    app.close();
    healthy.stop(0);
    stock.stop(0);
    silent.close();
  }

  private static HttpServer dependency() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  private static CompletableFuture<HttpResponse<String>> send(String path) {
    return HTTP.sendAsync(
        HttpRequest.newBuilder(URI.create(url + path)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static int get(String path) {
    return send(path).join().statusCode();
  }

  private static String called(HttpServer server, String path) {
    return "http:127.0.0.1:" + server.getAddress().getPort() + path;
  }

  @Test
  void theFirstScreenSaysWhichEndpointsHurtAndWhy() throws IOException {
    String stopped = called(stock, "/stock");
    stock.stop(0);
    assertThat(get("/stock")).isEqualTo(500);
    CompletableFuture<?> hung = send("/mail");
    try (Page page = Page.open(app, "")) {
      page.shows(Page.card("Endpoints"), "GET /stock", "Failing", "because of " + stopped);
      page.shows(Page.card("Why?"), stopped, "Connections are refused", "It hurts");
      page.shows(Page.row(silent.getLocalPort() + "/mail"), "Hanging");
      page.shows(Page.card("Changed"), "No change is in force");
      assertThat(page.texts("main h2")).startsWith("Endpoints", "Why?", "Changed");
      Axe.check(page);

      page.press(Page.card("Endpoints"), "GET /stock");
      page.shows(Page.card("Why?"), stopped, "Connections are refused");
    } finally {
      hung.cancel(true);
    }
  }

  @Test
  void twelveCallsForOneRequestStandOut() {
    get("/pets");
    try (Page page = Page.open(app, "q=pets")) {
      page.shows(Page.row("GET /pets"), "×12");
      page.press("Wiring");
      page.shows(".circuit .times.warn", "×12");
      page.press("GET /pets");
      page.shows(Page.card("Wiring"), "12 for each request");
    }
  }

  @Test
  void aRouteAndADependencyAreOfferedOnlyTheGuardsThatWorkOnThem() {
    get("/pets");
    try (Page page = Page.open(app, Page.target(called(healthy, "/pets")))) {
      page.press("Add a guard");
      page.shows("dialog [name=key]", "Retry");
      assertThat(page.text("dialog [name=key]")).doesNotContain("Priority");
      page.choose("key", "timeout.value");
      page.fill("value", "1m");
      page.submit("Add guard");
      page.shows("[data-guard=timeout]", "1m");

      page.press("GET /pets");
      page.shows("h1", "GET /pets");
      page.press("Add a guard");
      page.shows("dialog [name=key]", "Priority");
      assertThat(page.text("dialog [name=key]")).doesNotContain("Retry");
      page.choose("key", "fallback.status");
      page.keys("summary", Keys.ENTER);
      page.fill("fallback.body", "[]");
      page.submit("Add guard");
      page.shows("[data-guard=fallback]", "[]", "application/json");
    }
  }

  @Test
  void anotherLibrarysBreakerOpensOnTheFaultsTimelineAndCannotBeChanged() throws IOException {
    get("/points");
    app.instance().addFault(FaultSpec.on(called(healthy, "/points")).naturalError().build());
    for (int i = 0; i < 6; i++) {
      assertThat(get("/points")).isEqualTo(500);
    }
    try (Page page = Page.open(app, Page.target("resilience4j:points"))) {
      page.shows(Page.card("Guards"), "Open");
      page.shows("[data-guard=circuitBreaker]", "openFor", "1h", "library");
      page.has(".strip .span.fault");
      page.has(".strip .span.bad[title^=Open]");
      page.shows(Page.card("Log"), "Fault", "Opened");
      assertThat(page.text("main")).doesNotContain("Force open", "Add a guard", "Edit", "Hang");
      Axe.check(page);

      page.press("Fallback drill");
      page.shows("dialog [name=target]", "resilience4j:points");
      page.press("Cancel");
      page.press("GET /points");
      page.has(".strip .span.bad[title^='Open: resilience4j:points']");
    }
  }
}
