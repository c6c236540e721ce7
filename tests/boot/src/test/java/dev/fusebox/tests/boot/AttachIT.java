package dev.fusebox.tests.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.guest.Guest;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.remote.InstanceFile;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AttachIT {
  private static Cli.Result attach(App app, String options) {
    return app.cli("attach", Long.toString(app.pid()), options);
  }

  private static Cli.Result detach(App app) {
    return app.cli("detach", Long.toString(app.pid()));
  }

  private static App running(Jvm jvm) {
    App app = jvm.withoutAgent().start();
    assertThat(app.call("active")).isEqualTo("false");
    return app;
  }

  @ParameterizedTest
  @MethodSource("dev.fusebox.harness.Jdk#supported")
  void guardsComeWithAnAttachAndGoWithADetach(Jdk jdk) throws IOException {
    try (App app = running(Jvm.of(Guest.class).jdk(jdk))) {
      assertThat(app.call("everything", "0")).isEqualTo("ran after 1");
      assertThat(app.call("mistaken")).isEqualTo("ran");
      String members = app.call("members");

      Cli.Result attached = attach(app, "port=0");
      InstanceFile agent = app.instanceFile();
      assertThat(attached.status()).isZero();
      assertThat(attached.out()).contains(agent.link(), "Mistaken#call", "nowhere");
      assertThat(app.call("mistaken")).isEqualTo("ran");
      assertThat(app.call("everything", "600000")).isEqualTo("TimedOutException after 3");
      assertThat(app.call("members")).isEqualTo(members);
      assertThat(app.call("limited")).isEqualTo("ran");

      assertThat(attach(app, "port=off").out()).contains("already has the agent", agent.link());
      assertThat(app.call("limited")).isEqualTo("limited");
      assertThat(app.target("Guarded#limited").calls()).isEqualTo(2);
      app.instance().addFault(FaultSpec.on("*Guarded#extra").naturalError().build());
      assertThat(app.call("extra")).contains("InjectedFaultException");

      assertThat(detach(app).out()).contains("Detached");
      assertThat(app.call("active")).isEqualTo("false");
      assertThat(app.call("limited")).isEqualTo("ran");
      assertThat(app.call("extra")).isEqualTo("ran");
      assertThat(app.call("late") + app.call("late")).isEqualTo("ranran");
      assertThat(InstanceFile.list(app.home())).isEmpty();
      new ServerSocket(URI.create(agent.url()).getPort(), 1, InetAddress.getLoopbackAddress())
          .close();
      assertThat(app.err()).doesNotContain("Unsafe", agent.token());
    }
  }

  /** {@code scripts/attach-rounds} runs a hundred rounds. */
  @ParameterizedTest
  @MethodSource("dev.fusebox.harness.Jdk#supported")
  void callsInFlightOutliveADetachButThreadsAndLoadersDoNot(Jdk jdk) {
    try (App app = running(Jvm.of(Guest.class).jdk(jdk))) {
      app.call("startCalling");
      app.call("hold");
      for (int round = 0; round < Integer.getInteger("rounds", 2); round++) {
        assertThat(attach(app, "port=0").status()).isZero();
        app.call("watchAgentLoader");
        app.call("hold");

        assertThat(app.call("releaseOldest")).isEqualTo("ran");
        assertThat(app.call("enterBulkhead")).contains("BulkheadFullException");
        TargetStats held = app.target("#held");
        assertThat(held.outcomes().full()).isEqualTo(1);
        assertThat(held.calls()).as("calls that began and ended under this agent").isEqualTo(1);
        assertThat(held.bulkhead().inUse()).isEqualTo(1);
        assertThat(detach(app).status()).isZero();
      }
      assertThat(app.call("releaseOldest")).isEqualTo("ran");
      assertThat(app.call("stopCalling")).matches("[1-9]\\d*");
      await()
          .atMost(Child.PATIENCE)
          .untilAsserted(
              () -> {
                assertThat(app.call("agentThreadNames")).isEqualTo("[]");
                // Java 17 remembers the last record class to link equals, and so its loader.
                assertThat(app.call("liveLoaders")).isIn("0", "1");
              });
    }
  }

  @Test
  void aBadOptionLeavesTheJvmRunningAndPathsStartWhereTheCommandRuns(@TempDir Path folder)
      throws IOException {
    try (App app = running(Jvm.of(Guest.class))) {
      Cli.Result refused = attach(app, "port=high");
      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.err()).contains("runs as before", "'high' is not a port");
      assertThat(detach(app).out()).contains("has no agent");

      Files.writeString(folder.resolve("token"), "secret\n");
      Jvm command =
          Cli.command(app.home(), "attach", Long.toString(app.pid()), "port=0", "tokenFile=token");
      assertThat(Cli.finish(command.directory(folder)).out()).contains("#token=secret");
    }
  }

  @Test
  void aProcessThatIsNoJvmIsToldApartAndLeftAlive() {
    try (Child other = new Child(new ProcessBuilder("sleep", "600"))) {
      Cli.Result result = Cli.run("attach", Long.toString(other.pid()));
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err()).contains("not a JVM");
      assertThat(other.isAlive()).isTrue();

      other.kill();
      assertThat(Cli.run("attach", Long.toString(other.pid())).err()).contains("no such process");
    }
  }

  @Test
  void aJvmWithAttachingDisabledIsExplained() {
    try (App app = running(Jvm.of(Guest.class).flags("-XX:+DisableAttachMechanism"))) {
      Cli.Result result = attach(app, "port=0");
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err()).contains("disabled", "-javaagent:");
    }
  }

  @Test
  void aJvmThatForbidsLateAgentsIsExplained() {
    try (App app =
        running(Jvm.of(Guest.class).jdk(Jdk.release(25)).flags("-XX:-EnableDynamicAgentLoading"))) {
      assertThat(attach(app, "port=0").err()).contains("-XX:+EnableDynamicAgentLoading");
    }
  }
}
