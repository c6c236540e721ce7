package dev.fusebox.tests.boot;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.guest.Guest;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Json;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CommandLineIT {
  private static final String EXTRA = "com.example.guest.Guarded#extra";

  private static App app;

  @BeforeAll
  static void start() {
    app = Jvm.of(Guest.class).start();
    assertThat(done("status", "--wait", "2m")).contains("process " + app.pid());
    app.call("extra");
  }

  @AfterEach
  void restore() {
    app.instance().stopAll();
    app.instance().resetGuards();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  private static String done(String... args) {
    Cli.Result result = app.cli(args);
    assertThat(result.status()).as(result.toString()).isZero();
    return result.out();
  }

  private static String refused(String... args) {
    Cli.Result result = app.cli(args);
    assertThat(result.status()).as(result.toString()).isEqualTo(2);
    assertThat(result.err()).doesNotContain("\tat ");
    return result.err();
  }

  @Test
  void psGivesALinkWithTheToken() {
    assertThat(done("ps")).contains(Guest.class.getName(), app.instanceFile().link());
  }

  @Test
  void optionsMayComeFirstAndJsonIsForPrograms() {
    JsonNode status =
        Json.read(done("--pid", Long.toString(app.pid()), "--json", "status"), JsonNode.class);
    assertThat(status.path("pid").asLong()).isEqualTo(app.pid());
    assertThat(status.path("targets").findValuesAsText("name")).contains(EXTRA);
  }

  @Test
  void aFaultIsAddedListedRenewedAndRemoved() {
    String added = done("fault", "add", EXTRA, "--error", "--note", "@café", "--json");
    String id = Json.read(added, Fault.class).id();
    assertThat(app.call("extra")).contains("InjectedFaultException");
    assertThat(done("fault", "list"))
        .containsPattern(id + " +" + EXTRA + " +error +1 +1 +\\d+s +@caf");

    done("fault", "renew", id, "--for", "1h");
    assertThat(app.instance().faults().get(0).remainingMillis()).isGreaterThan(300_000);
    done("fault", "remove", id);
    assertThat(app.call("extra")).isEqualTo("ran");
  }

  @Test
  void everyFlagOfAFaultReachesTheAgentAndOneThatMatchesNothingSaysSo() {
    String words =
        "fault add http:nowhere:* --delay 300ms --jitter 50ms --status 503 --body busy --percent 50"
            + " --first 3 --seed 7 --method get --path /a/* --when-header X-Test=1 --for 1m";
    assertThat(app.cli(words.split(" ")).err()).contains("matches nothing");
    assertThat(app.instance().faults().get(0).spec())
        .isEqualTo(
            FaultSpec.on("http:nowhere:*")
                .delay(Duration.ofMillis(300))
                .jitter(Duration.ofMillis(50))
                .status(503)
                .body("busy")
                .percent(50)
                .first(3)
                .seed(7)
                .method("GET")
                .path("/a/*")
                .whenHeader("X-Test=1")
                .lease(Duration.ofMinutes(1))
                .build());
    done("fault", "clear");
    assertThat(app.instance().faults()).isEmpty();
  }

  @Test
  void settingsChangeLiveAndAreUndone() {
    done("set", "*Guarded#limited", "rateLimited.enabled=false", "--for", "10m");
    assertThat(app.call("limited") + app.call("limited")).isEqualTo("ranran");
    assertThat(done("settings", "*Guarded#limited"))
        .containsPattern("rateLimited.enabled +false +live");
    done("unset", "*Guarded#limited");
    app.call("limited");
    assertThat(app.call("limited")).isEqualTo("limited");
  }

  @Test
  void aFeatureIsSwitchedOffAndOn() {
    done("switch", "extras", "off");
    assertThat(app.call("extra")).contains("SwitchedOffException");
    done("switch", "extras", "ON");
    assertThat(app.call("extra")).isEqualTo("ran");
  }

  @Test
  void sheddingStartsAndEnds() {
    done("shed", "low");
    assertThat(app.call("extra")).contains("ShedException");
    done("shed", "off");
    assertThat(app.call("extra")).isEqualTo("ran");
  }

  @Test
  void aBreakerIsHeldOpen() {
    done("breaker", "*#broken", "open");
    assertThat(app.call("broken")).contains("CircuitOpenException");
  }

  @Test
  void methodsAreFoundByAWord() {
    assertThat(done("methods", "releaseOldest")).contains("com.example.guest.Guest#releaseOldest");
  }

  @Test
  void mistakesExitWith2AndNameTheCause() {
    assertThat(refused("fault", "add", EXTRA, "--delay", "300")).contains("delay", "unit");
    assertThat(refused("set", EXTRA, "retyr.attempts=2")).contains("retry");
    assertThat(refused("stauts")).contains("fusebox status");
    assertThat(refused("status", "--agent", app.instanceFile().url() + "/#token=wrong"))
        .contains("refused the token");
  }

  @Test
  void aChangeToSeveralAgentsReportsOnEachAndAKilledOneIsNotTrusted() {
    try (App second = Jvm.of(Guest.class).home(app.home()).start()) {
      String one = app.instanceFile().link();
      String two = second.instanceFile().link();
      assertThat(refused("fault", "clear")).contains("--pid " + app.pid(), "--pid " + second.pid());
      assertThat(done("fault", "add", EXTRA, "--error", "--agent", one, "--agent", two).lines())
          .filteredOn(line -> line.endsWith(": done"))
          .hasSize(2);
      assertThat(second.instance().faults()).hasSize(1);

      second.kill();
      Cli.Result partial = app.cli("fault", "clear", "--agent", one, "--agent", two);
      assertThat(partial.status()).isEqualTo(2);
      assertThat(partial.out()).containsOnlyOnce(": done").containsOnlyOnce("MISSED");
      assertThat(app.instance().faults()).isEmpty();

      assertThat(app.home().resolve("instances/" + second.pid() + ".json")).exists();
      assertThat(done("status")).contains("process " + app.pid());
    }
  }

  @Test
  void itTellsItsVersionAndCompletesInAShell() {
    assertThat(done("--version").strip()).isEqualTo("fusebox " + app.instance().status().version());
    assertThat(done("completion")).contains("complete -F", "--when-header");
  }
}
