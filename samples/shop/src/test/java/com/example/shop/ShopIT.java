package com.example.shop;

import static dev.fusebox.control.Outcome.FULL;
import static dev.fusebox.control.Outcome.OPEN;
import static dev.fusebox.control.Outcome.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.shop.demo.Downstreams;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Switches;
import dev.fusebox.junit.Agent;
import dev.fusebox.junit.AuditAssert;
import dev.fusebox.junit.FuseboxTest;
import dev.fusebox.junit.InjectFault;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The shop on a bad day. The build runs these tests with {@code -javaagent:fusebox.jar}. */
@FuseboxTest
class ShopIT {
  private static final String POINTS = "com.example.shop.Points#balance";
  private static final String POINTS_SERVICE = "http:*/points/*";

  private static final Downstreams services = new Downstreams();
  private static final Shop shop = new Shop(0, services.points(), services.inventory(), 200);
  private static final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @AfterAll
  static void stop() {
    shop.close();
    services.close();
  }

  @BeforeEach
  void allowForASlowBuildMachine(Agent agent) {
    agent.set(POINTS, "timeout", "1m");
    agent.set(POINTS, "circuitBreaker.openFor", "1m");
    agent.set("com.example.shop.Inventory#stock", "timeout", "1m");
    agent.set("com.example.shop.Inventory#price", "timeout", "1m");
  }

  @Test
  void anOpenBreakerSendsNothingToThePointsService(Agent agent) {
    agent.inject(FaultSpec.on(POINTS).naturalError());
    for (int i = 0; i < 5; i++) {
      assertThat(get("/points/7").body()).contains("\"available\":false");
    }
    agent.assertThat(POINTS).breakerOpened().fellBack(5);

    agent.endFaults();
    agent.startCounting();
    String received = send("GET", services.points().resolve("/count")).join().body();
    assertThat(get("/points/7").statusCode()).isEqualTo(200);
    agent.assertThat(POINTS).ended(OPEN, 1).receivedNothing();
    assertThat(send("GET", services.points().resolve("/count")).join().body()).isEqualTo(received);
  }

  @Test
  @InjectFault(target = POINTS_SERVICE, status = "503")
  void anOrderGoesThroughWithoutPoints(Agent agent) {
    HttpResponse<String> order = send("POST", shop.url().resolve("/orders/7/42")).join();
    assertThat(order.statusCode()).isEqualTo(200);
    assertThat(order.body()).contains("\"available\":false");
    assertThat(order.headers().firstValue("Fusebox-Outcome")).hasValue("degraded");
    agent.assertThat(POINTS).fellBack(1).breakerIs(BreakerState.CLOSED);
  }

  @Test
  @InjectFault(target = POINTS, hang = true)
  void pointsThatNeverAnswerAreGivenUpOn(Agent agent) {
    agent.set(POINTS, "timeout", "100ms");
    assertThat(get("/points/7").body()).contains("\"available\":false");
    agent.assertThat(POINTS).ended(TIMED_OUT, 1);
  }

  @Test
  @InjectFault(target = "*.Inventory#stock", exception = IOException.class, first = 2)
  void stockIsAskedForAgain(Agent agent) {
    assertThat(get("/stock/42").statusCode()).isEqualTo(200);
    agent.assertThat("*.Inventory#stock").called(1).retried(2).injected(2).received(1);
  }

  @Test
  void anAuditFindsAMissingTimeout(Agent agent) {
    AuditAssert audit =
        agent.audit(shop.url().resolve("/points/7").toString()).patience(Duration.ofMillis(500));

    // These tests allow the points service a minute.
    assertThatThrownBy(audit::findsNothing).hasMessageContainingAll("no-timeout", "Points.java");
  }

  @Test
  void theLastPriceServesWhileInventoryIsDown(Agent agent) {
    String price = get("/prices/42").body();
    agent.inject(FaultSpec.on("*.Inventory#price").naturalError());
    assertThat(get("/prices/42").body()).isEqualTo(price);
    agent.assertThat("*.Inventory#price").fellBack(1);
  }

  @Test
  @InjectFault(target = "*.Inventory#delivery", hang = true)
  void stuckDeliveryDatesHoldOnlyFiveThreads(Agent agent) {
    List<CompletableFuture<HttpResponse<String>>> six =
        Stream.generate(() -> send("GET", shop.url().resolve("/delivery/42"))).limit(6).toList();
    CompletableFuture.anyOf(six.toArray(CompletableFuture[]::new)).join();
    agent.assertThat("*.Inventory#delivery").ended(FULL, 1);

    agent.endFaults();
    assertThat(six)
        .extracting(answer -> answer.join().statusCode())
        .containsExactlyInAnyOrder(200, 200, 200, 200, 200, 503);
  }

  @Test
  void theBestSellerReplacesRecommendationsThatAreOff(Agent agent) {
    assertThat(get("/recommendations/7").body()).contains("\"personal\":true");
    agent.switchOff("recommendations");
    assertThat(get("/recommendations/7").body()).contains("\"personal\":false");
  }

  @Test
  void sheddingRefusesReportsButNotCheckouts(Agent agent) {
    agent.shed(Switches.Level.LOW, 100);
    assertThat(get("/reports").statusCode()).isEqualTo(503);
    assertThat(get("/checkout").statusCode()).isEqualTo(200);
  }

  @Test
  void aCallOverTheLimitIsToldWhenToComeBack(Agent agent) {
    agent.set("com.example.shop.Catalog#products", "rateLimited", "1/h");
    assertThat(get("/products").statusCode()).isEqualTo(200);
    HttpResponse<String> refused = get("/products");
    assertThat(refused.statusCode()).isEqualTo(429);
    assertThat(refused.headers().firstValue("Retry-After")).isPresent();
  }

  private static HttpResponse<String> get(String path) {
    return send("GET", shop.url().resolve(path)).join();
  }

  private static CompletableFuture<HttpResponse<String>> send(String method, URI uri) {
    return http.sendAsync(
        HttpRequest.newBuilder(uri).method(method, HttpRequest.BodyPublishers.noBody()).build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
