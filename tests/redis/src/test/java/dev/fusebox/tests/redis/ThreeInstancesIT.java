package dev.fusebox.tests.redis;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.Status.Redis.Mode;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import dev.fusebox.harness.RedisServer;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Three JVMs under the packaged agent, on one Redis. */
class ThreeInstancesIT {
  private static final String PASSWORD = "hunter2";

  private static RedisServer redis;
  private static List<App> apps;

  @BeforeAll
  static void start() {
    redis = RedisServer.start("--requirepass", PASSWORD);
    // A busy machine must not miss the deadline, or the counts below would not be exact.
    String url = "redis://:" + PASSWORD + "@127.0.0.1:" + redis.port() + "?deadline=30s";
    apps = Stream.generate(() -> service().option("redis", url).start()).limit(3).toList();
  }

  /** The agent's own classes, which other tests here use, would hide those of the packaged jar. */
  private static Jvm service() {
    String classPath =
        Stream.of(Service.class, Puppet.class, RateLimited.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation().toString())
            .map(url -> Path.of(URI.create(url)).toString())
            .collect(joining(File.pathSeparator));
    return Jvm.launching("-cp", classPath, Service.class.getName());
  }

  @AfterAll
  static void stop() {
    apps.forEach(App::close);
    redis.close();
  }

  @BeforeEach
  void awaitSharing() {
    for (App app : apps) {
      app.await(
          "sharing with two others",
          () ->
              Optional.of(app.instance().status().redis())
                  .filter(status -> status.mode() == Mode.SHARED && status.instances() == 3));
    }
  }

  /** Gives every instance the command at once, and adds up their answers. */
  private static int inAll(String command, String... arguments) {
    List<CompletableFuture<String>> answers =
        apps.stream()
            .map(app -> supplyAsync(() -> app.call(command, arguments), r -> new Thread(r).start()))
            .toList();
    return answers.stream().mapToInt(answer -> Integer.parseInt(answer.join())).sum();
  }

  @Test
  void togetherTheyAdmitExactlyTheLimit() {
    assertThat(inAll("mails", "500")).isEqualTo(300);
  }

  @Test
  void faultsOnRedisClientsSpareTheAgentsOwnConnection() {
    App app = apps.get(0);
    for (String pattern : List.of("redis:*", "tcp:*")) {
      app.instance().addFault(FaultSpec.on(pattern).error(FaultSpec.NATURAL_ERROR).build());
    }
    assertThat(app.call("uploads", "11", "1")).isEqualTo("0");
    assertThat(app.instance().faults()).hasSize(2).allMatch(fault -> fault.hits() == 0);
    app.instance().stopAll();
  }

  @Test
  void aSharedLimitThatIsEditedLiveHoldsForAllTogether() {
    inAll("reports", "0");
    for (App app : apps) {
      app.instance()
          .set(
              new SettingsChange("Service#report", Map.of("rateLimited.value", "9/d"), null, null));
    }
    assertThat(inAll("reports", "20")).isEqualTo(9);
  }

  @Test
  void oneUserCannotUseUpTheEndpointsLimit() {
    assertThat(inAll("orders", "greedy", "100")).isEqualTo(3);
    for (String user : List.of("ann", "bob", "cy")) {
      assertThat(inAll("orders", user, "2")).isEqualTo(3);
    }
    assertThat(inAll("orders", "late", "2")).isZero();
  }

  @Test
  void asynchronousCallsPayTheirCost() {
    assertThat(inAll("uploads", "4", "5")).isEqualTo(2);
    assertThat(inAll("uploads", "1", "5")).isEqualTo(2);
  }

  @Test
  void whileRedisIsGoneEachKeepsToAThirdAndSaysSo() {
    redis.kill();
    try {
      for (App app : apps) {
        assertThat(app.call("searches", "50")).isEqualTo("10");
        assertThat(app.instance().status().redis().mode()).isEqualTo(Mode.LOCAL_SHARE);
        app.awaitOutput("holds itself to 1/3");
        assertThat(app.err() + app.instance().status()).doesNotContain(PASSWORD);
      }
    } finally {
      redis = RedisServer.startOn(redis.port(), "--requirepass", PASSWORD);
    }
    awaitSharing();
  }

  @Test
  void withNoRedisALimitIsTheInstancesOwnAndItSaysSo() {
    try (App alone = service().start()) {
      assertThat(alone.call("searches", "50")).isEqualTo("30");
      assertThat(alone.err()).contains("this instance alone");
      assertThat(alone.instance().status().redis().mode()).isEqualTo(Mode.NONE);
    }
  }
}
