package dev.fusebox.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jvm;
import java.io.File;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Libraries whose jars the Maven profile "oldest" fetches. */
@EnabledIfSystemProperty(named = "oldest", matches = "true")
class OtherLibrariesIT {
  private static String jar(String name) {
    return Build.file("tests/monitoring/target/oldest/" + name + ".jar").toString();
  }

  @Nested
  class OldestMicrometer extends PlainAppIT {
    @Override
    Jvm jvm() {
      String path = jar("micrometer") + File.pathSeparator + System.getProperty("java.class.path");
      return Jvm.launching("-cp", path, PlainApp.class.getName());
    }
  }

  @Test
  void theOpenTelemetryAgentExportsTheEvents() {
    try (App app =
        Jvm.of(PlainApp.class)
            .flags("-javaagent:" + jar("opentelemetry-agent"))
            .flags("-Dotel.traces.exporter=logging-otlp", "-Dotel.bsp.schedule.delay=10")
            .flags("-Dotel.metrics.exporter=none", "-Dotel.logs.exporter=none")
            .start()) {
      app.call("tracedByTheAgent", "flaky");

      await()
          .atMost(Child.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(app.err())
                      .contains("\"name\":\"fusebox.retry\"", "\"name\":\"fusebox.fallback\""));
    }
  }
}
