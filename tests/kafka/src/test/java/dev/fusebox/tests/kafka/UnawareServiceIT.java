package dev.fusebox.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Json;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** A service whose producer and consumer were running before the agent came. */
class UnawareServiceIT {
  private static App start(Topic topic) {
    App app =
        Jvm.of(Publisher.class).withoutAgent().args(Topic.BROKER.address(), topic.name).start();
    app.call("send", "before");
    awaitConsumed(app, "[before]");
    run(app, "attach", Long.toString(app.pid()));
    return app;
  }

  private static void run(App app, String... command) {
    Cli.Result result = app.cli(command);
    assertThat(result.status()).as(result.toString()).isZero();
  }

  private static void awaitConsumed(App app, String values) {
    Topic.eventually(() -> assertThat(app.call("consumed")).isEqualTo(values));
  }

  private static void awaitHit(App app, String id) {
    Topic.eventually(
        () ->
            assertThat(app.instance().faults())
                .anyMatch(fault -> fault.id().equals(id) && fault.hits() > 0));
  }

  @Test
  void faultsWorkAfterAnAttachAndADetachLetsGoOfAllThatTheyHold() throws Exception {
    try (Topic topic = new Topic();
        App app = start(topic)) {
      run(app, "fault", "add", topic.target, "--twice", "--command", "poll", "--first", "1");
      app.call("send", "a");
      awaitConsumed(app, "[before, a, a]");

      app.instance()
          .addFault(FaultSpec.on(topic.target).id("send").hang(true).command("send").build());
      app.instance()
          .addFault(FaultSpec.on(topic.target).id("poll").hang(true).command("poll").build());
      app.call("send", "hung");
      awaitHit(app, "poll");
      app.instance().addFault(FaultSpec.on(topic.target).down(true).build());
      app.call("send", "unsent");
      assertThat(app.instance().targets())
          .extracting(TargetStats::name)
          .containsExactly(topic.target);
      assertThat(app.instance().status().problems()).isEmpty();

      run(app, "detach", Long.toString(app.pid()));
      assertThat(app.call("awaitSend", "hung")).isEqualTo("true");
      assertThat(app.call("awaitSend", "unsent")).isEqualTo("true");
      awaitConsumed(app, "[before, a, a, hung, unsent]");
    }
  }

  @Test
  void theAuditBreaksASendAndOtherRecordsPassIt() throws Exception {
    try (Topic topic = new Topic();
        App app = start(topic)) {
      String url =
          "http://127.0.0.1:" + app.awaitOutput("^listening on (\\d+)$").group(1) + "/publish";
      Future<Cli.Result> audit =
          Topic.THREADS.submit(
              () -> app.cli("audit", "--url", url, "-X", "POST", "--patience", "3s", "--json"));
      for (int i = 0; !audit.isDone(); i++) {
        app.call("send", "other-" + i);
        assertThat(app.call("awaitSend", "other-" + i)).isEqualTo("true");
        Thread.sleep(200);
      }
      var findings = Json.mapper().readTree(audit.get().out()).get("findings");
      assertThat(findings.findValuesAsText("id"))
          .as(audit.get().toString())
          .containsExactlyInAnyOrder("lost-write", "no-timeout");
      assertThat(findings.findValuesAsText("dependency")).containsOnly(topic.target);
      assertThat(findings.toString()).contains("Publisher.publish").doesNotContain("fusebox set");
    }
  }
}
