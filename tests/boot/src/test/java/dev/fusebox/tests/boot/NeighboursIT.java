package dev.fusebox.tests.boot;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.guest.OldLibraries;
import com.example.guest.OtherAgent;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent beside other versions of its libraries, and beside other agents. */
class NeighboursIT {
  @ParameterizedTest(name = "attached before its first request: {0}")
  @ValueSource(booleans = {true, false})
  void anApplicationKeepsItsOwnLibrariesAndLogging(boolean early) {
    try (App app = Jvm.of(OldLibraries.class).withoutAgent().start()) {
      app.call(early ? "ready" : "request");
      assertThat(app.cli("attach", Long.toString(app.pid()), "port=0").status()).isZero();

      assertThat(app.call("request")).isEqualTo("ran");
      assertThat(app.call("request")).isEqualTo("limited");
      assertThat(app.call("versions"))
          .contains("jetty-11.", "kotlin-1.9", "SimpleLoggerFactory", "byte-buddy-1.14");
      assertThat(app.target("Guarded#limited").calls()).isEqualTo(2);
      assertThat(app.err()).contains("INFO io.javalin.Javalin").doesNotContain("Error", "jetty-12");
    }
  }

  @ParameterizedTest(name = "Fusebox first: {0}")
  @ValueSource(booleans = {true, false})
  void guardsApplyOnceAndKeepTheirStateWhenOtherAgentsRetransform(boolean first)
      throws IOException {
    Path agents = Build.file("tests/boot/target/agents");
    String[] others = {
      "-javaagent:" + agents.resolve("jacoco.jar") + "=output=none,includes=com.example.*",
      "-javaagent:" + agents.resolve("opentelemetry.jar"),
      AgentFlag.of(OtherAgent.class),
      // Lets the other agent's old Byte Buddy work on a JDK that is newer than it knows.
      "-Dnet.bytebuddy.experimental=true"
    };
    Jvm jvm =
        Jvm.of(OtherAgent.class)
            .env("OTEL_TRACES_EXPORTER", "none")
            .env("OTEL_METRICS_EXPORTER", "none")
            .env("OTEL_LOGS_EXPORTER", "none")
            .env("OTEL_INSTRUMENTATION_METHODS_INCLUDE", "com.example.guest.Guarded[limited]");
    try (App app = (first ? jvm.flagsAfterAgent(others) : jvm.flags(others)).start()) {
      assertThat(app.call("limited")).isEqualTo("ran");
      assertThat(app.call("seen")).isEqualTo("1");
      assertThat(app.call("broken")).contains("IOException");
      assertThat(app.call("broken")).contains("IOException");

      for (int i = 0; i < 3; i++) {
        assertThat(app.call("retransform")).isEqualTo("null");
        assertThat(app.call("limited")).isEqualTo("limited");
        assertThat(app.call("broken")).contains("CircuitOpenException");
      }
      assertThat(app.target("Guarded#limited").calls()).isEqualTo(4);
      assertThat(app.instance().status().problems()).isEmpty();
      assertThat(app.err()).doesNotContain("ERROR", "[fusebox] WARNING", "\tat ");
    }
  }
}
