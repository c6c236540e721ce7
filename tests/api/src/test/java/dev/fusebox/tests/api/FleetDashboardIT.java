package dev.fusebox.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Scratch;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import org.junit.jupiter.api.Test;

class FleetDashboardIT {
  private final Path home = Scratch.folder();

  @Test
  void oneDashboardFollowsLocalAgentsThroughAFreezeAndARestart() {
    int port = Scratch.freePort();
    Jvm second = Jvm.of(Service.class).home(home).option("port", port);
    try (App a = Jvm.of(Service.class).home(home).start();
        App b = second.start();
        App dashboard = Cli.command(home, "dashboard", "--port", "0").start()) {
      Api fleet = apiOf(dashboard);
      a.call("failures", "plain", "3");
      b.call("failures", "plain", "4");
      eventually(() -> fleet.get("/api/targets").findValuesAsText("calls").contains("7"));

      fleet.json(
          "POST",
          "/api/faults?instances=127.0.0.1:" + port,
          "{'target': '*Service#plain', 'error': true}",
          201);
      assertThat(a.call("failures", "plain", "1") + b.call("failures", "plain", "1"))
          .isEqualTo("01");

      b.signal("STOP");
      eventually(
          () -> fleet.get("/api/insights").findValuesAsText("kind").contains("instanceDown"));
      assertThat(fleet.target("plain").get("calls").asLong()).isEqualTo(4);
      Cli.Result status = Cli.run(home, "status", "--pid", "" + a.pid(), "--pid", "" + b.pid());
      assertThat(status.out()).contains("CANCELLED", "Service#plain");
      assertThat(status.err()).contains(port + " is left out: did not answer in time");
      JsonNode deliveries = fleet.json("POST", "/api/guards/reset", "", 502).get("deliveries");
      assertThat(deliveries)
          .filteredOn(delivery -> !delivery.get("error").isNull())
          .extracting(delivery -> delivery.get("instance").asText())
          .containsExactly("127.0.0.1:" + port);

      b.kill();
      try (App again = second.start()) {
        again.instanceFile();
        eventually(() -> fleet.get("/api/status").toString().contains("lacks fault"));
      }
    }
  }

  @Test
  void itFindsAgentsByNameAndCanRefuseFaults() {
    try (App agent = Jvm.of(Service.class).start()) {
      String byName = agent.instanceFile().link().replace("127.0.0.1", "localhost");
      try (App dashboard =
          Cli.command(home, "dashboard", "--port", "0", "--dns", byName, "--faults", "off")
              .start()) {
        Api fleet = apiOf(dashboard);
        eventually(
            () ->
                fleet
                    .get("/api/status")
                    .get("members")
                    .findValuesAsText("pid")
                    .contains(String.valueOf(agent.pid())));
        fleet.fault("plain", "'error': true", 403);
        assertThat(fleet.get("/api/status").toString())
            .doesNotContain(agent.instanceFile().token());
        new Api(fleet.url(), agent.instanceFile().token()).json("GET", "/api/status", "", 401);
      }
    }
  }

  private static Api apiOf(App dashboard) {
    MatchResult link = dashboard.awaitOutput("(http://\\S+)/#token=(\\w+)");
    return new Api(link.group(1), link.group(2));
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(Child.PATIENCE).until(condition);
  }
}
