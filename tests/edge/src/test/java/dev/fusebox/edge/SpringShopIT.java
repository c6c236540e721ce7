package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetStats;
import dev.fusebox.edge.Web.Reply;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.PostgresServer;
import dev.fusebox.harness.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The sample's fat jar, under the agent, with a real PostgreSQL and Redis. */
class SpringShopIT {
  private static PostgresServer postgres;
  private static RedisServer redis;
  private static App shop;
  private static int port;

  @BeforeAll
  static void start() {
    postgres = PostgresServer.start();
    redis = RedisServer.start();
    shop =
        Jvm.ofJar(Build.file("samples/spring-shop/target/spring-shop.jar"))
            .args(
                "--server.port=0",
                "--spring.datasource.url=" + postgres.jdbcUrl(false),
                "--spring.data.redis.url=" + redis.url())
            .start();
    port = Integer.parseInt(shop.awaitOutput("Tomcat started on port (\\d+)").group(1));
    // A first request loads so many classes that on a busy machine it can meet its timeout.
    await().atMost(Child.PATIENCE).until(() -> get("/products/1").status() == 200);
  }

  @AfterEach
  void recover() {
    shop.instance().stopAll();
    shop.instance().resetGuards();
    assertThat(shop.instance().status().problems()).isEmpty();
  }

  @AfterAll
  static void stop() {
    shop.close();
    redis.close();
    postgres.close();
  }

  private static Reply get(String path) throws Exception {
    return Web.send("GET", port, path);
  }

  private static Reply order(String customer, int product) throws Exception {
    return Web.send("POST", port, "/orders?customer=" + customer + "&product=" + product);
  }

  private static void inject(FaultBuilder fault) {
    shop.instance().addFault(fault.build());
  }

  @Test
  void theDatabaseAndRedisAppearOnceAsDependenciesOfTheirMethods() throws Exception {
    get("/points/ada");
    String database = "jdbc:127.0.0.1:" + postgres.port() + "/postgres";
    String cache = "redis:127.0.0.1:" + redis.port();

    assertThat(shop.instance().targets())
        .filteredOn(target -> target.kind().isDependency())
        .extracting(TargetStats::name)
        .containsExactlyInAnyOrder(database, cache);
    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(
            () -> {
              get("/products/1");
              get("/points/ada");
              assertThat(shop.target("Catalog#find").dependencies()).containsExactly(database);
              assertThat(shop.target("Points#of").dependencies()).containsExactly(cache);
            });
  }

  @Test
  void aCustomersSixthOrderGets429DespiteTheCatchAll() throws Exception {
    for (int i = 0; i < 5; i++) {
      assertThat(order("bob", 1).status()).isNotEqualTo(429);
    }

    Reply sixth = order("bob", 1);
    assertThat(sixth.status()).isEqualTo(429);
    assertThat(sixth.outcome()).isEqualTo("limited");
    assertThat(Integer.parseInt(sixth.retryAfter())).isBetween(1, 12);
    assertThat(order("eve", 1).status()).isEqualTo(200);
  }

  @Test
  void aTimeoutGets504AndRollsTheTransactionBack() throws Exception {
    String before = get("/products/2").body();
    inject(FaultSpec.on("jdbc:*").verb("INSERT").delay(Duration.ofMinutes(1)));

    assertThat(order("cy", 2).status()).isEqualTo(504);
    assertThat(get("/products/2")).isEqualTo(new Reply(200, "", "", before));
  }

  @Test
  void anyOtherFailureIsTheCatchAllsToAnswer() throws Exception {
    inject(FaultSpec.on("jdbc:*").verb("UPDATE").naturalError());

    Reply reply = order("di", 1);
    assertThat(reply.status()).isEqualTo(500);
    assertThat(reply.body()).contains("Something went wrong");
  }

  @Test
  void aRefusalOfTheDatabaseGets503ThroughSpringsOwnExceptions() throws Exception {
    shop.instance()
        .set(
            new SettingsChange(
                "jdbc:*",
                Map.of("circuitBreaker.minCalls", "1", "circuitBreaker.openFor", "1h"),
                null,
                null));
    try {
      inject(FaultSpec.on("jdbc:*").verb("CONNECT").naturalError().first(1));
      order("ed", 1);

      assertThat(order("ed", 1).status()).isEqualTo(503);
    } finally {
      shop.instance().unset("jdbc:*", List.of());
    }
  }

  @Test
  void withTheDatabaseDownTheLastProductIsServedAsDegraded() throws Exception {
    String fresh = get("/products/1").body();
    inject(FaultSpec.on("jdbc:*").naturalError());

    assertThat(get("/products/1")).isEqualTo(new Reply(200, "degraded", "", fresh));
  }

  @Test
  void withRedisDownTheBreakerOpensAndTheShopSaysThatItEstimates() throws Exception {
    redis.cli("set", "points:flo", "70");
    assertThat(get("/points/flo").body()).isEqualTo("{\"points\":70,\"estimated\":false}");
    inject(FaultSpec.on("redis:*").naturalError());

    for (int i = 0; i < 10; i++) {
      assertThat(get("/points/flo"))
          .isEqualTo(new Reply(200, "degraded", "", "{\"points\":0,\"estimated\":true}"));
    }
    assertThat(shop.target("Points#of").breaker().state()).isEqualTo(BreakerState.OPEN);
  }
}
