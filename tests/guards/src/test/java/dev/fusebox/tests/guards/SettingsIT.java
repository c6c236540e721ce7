package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.fusebox.RateLimited;
import dev.fusebox.Switchable;
import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.Status;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings from a file and from the command line, on a running JVM. */
class SettingsIT {
  private static final String MAIN = Main.class.getName();
  private static final String REPEAT = "com.google.common.base.Strings#repeat";

  static class Main {
    public static void main(String[] args) throws Exception {
      Puppet.serve(Main.class);
    }

    @RateLimited("1/h")
    static String annotated() {
      return "ran";
    }

    static String plain() {
      return "ran";
    }

    @SuppressWarnings("InlineMeInliner")
    static String library() {
      return Strings.repeat("a", 2);
    }

    static String tips() {
      return NotYetLoaded.tips();
    }

    static Object loadCollections() {
      return List.of(Maps.class, Sets.class, Iterables.class, Iterators.class, ImmutableMap.class);
    }
  }

  static class NotYetLoaded {
    @Switchable("tips")
    static String tips() {
      return "tips";
    }
  }

  static class Unavailable extends RuntimeException {
    public Unavailable(String message) {
      super(message);
    }
  }

  private static String limit(String target, String rate) {
    return "targets:\n  %s:\n    rateLimited: %s\n".formatted(target, rate);
  }

  private static void awaitEvents(App app, Event.Type type, int count) {
    await()
        .atMost(App.PATIENCE)
        .until(
            () ->
                app.instance().events(0).stream().filter(event -> event.type() == type).count()
                    == count);
  }

  private static List<String> fileProblems(App app) {
    return app.instance().status().problems().stream()
        .filter(problem -> problem.kind() == Status.Problem.Kind.CONFIG)
        .map(Status.Problem::message)
        .toList();
  }

  /** Publishes a file as Kubernetes does: the file is a link into a folder that is a link. */
  private static void publish(Path volume, String text) throws IOException {
    Path version = Files.createTempDirectory(volume, "..v");
    Files.writeString(version.resolve("fusebox.yaml"), text);
    Path next = Files.createSymbolicLink(volume.resolve("..next"), version.getFileName());
    Files.move(next, volume.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
  }

  @Test
  void aFileGuardsALibraryFollowsASwappedLinkAndSurvivesABrokenVersion(@TempDir Path volume)
      throws IOException {
    publish(volume, "\uFEFF" + limit(REPEAT, "1/h").replace("\n", "\r\n"));
    Path file =
        Files.createSymbolicLink(volume.resolve("fusebox.yaml"), Path.of("..data/fusebox.yaml"));
    try (App app = Jvm.of(Main.class).option("config", file).start()) {
      assertThat(app.call("library")).isEqualTo("aa");
      assertThat(app.call("library")).contains("dev.fusebox.RateLimitedException");

      publish(volume, limit(REPEAT, "fast"));
      awaitEvents(app, Event.Type.PROBLEM, 1);
      assertThat(fileProblems(app))
          .singleElement()
          .asString()
          .contains("fusebox.yaml:3", "last good settings");
      assertThat(app.call("library")).contains("RateLimitedException");

      publish(volume, "");
      awaitEvents(app, Event.Type.PROBLEM, 2);
      assertThat(app.call("library")).contains("RateLimitedException");

      publish(volume, limit(MAIN + "#plain", "1/h") + "  " + MAIN + "#plian:\n    timeout: 1s\n");
      awaitEvents(app, Event.Type.CONFIG, 1);
      assertThat(app.call("library")).isEqualTo("aa");
      assertThat(app.call("plain")).isEqualTo("ran");
      assertThat(app.call("plain")).contains("RateLimitedException");
      assertThat(fileProblems(app)).singleElement().asString().contains("#plian matches no method");
    }
  }

  @Test
  void aFileThatCannotWorkStopsTheJvmWithOneMessage(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("f.yaml"), "targets:\n  " + MAIN + "#plain:\n    fallback: absent\n");

    Cli.Result result = Cli.finish(Jvm.of(Main.class).option("config", file));

    assertThat(result.status()).isNotZero();
    assertThat(result.err().lines())
        .singleElement()
        .asString()
        .contains("f.yaml:3", "#plain", "no method 'absent'");
  }

  @Test
  void liveChangesApplyShowTheirSourceExportAndEnd() {
    try (App app = Jvm.of(Main.class).start()) {
      String target = MAIN + "#annotated";
      app.call("annotated");
      Instance agent = app.instance();

      assertThat(app.cli("set", target, "rateLimited.enabled=false", "timeout=2s").status())
          .isZero();
      assertThat(app.call("annotated")).isEqualTo("ran");
      assertThat(agent.settings(target))
          .extracting(setting -> setting.key() + "=" + setting.value() + " " + setting.source())
          .contains(
              "rateLimited.value=1/h ANNOTATION",
              "rateLimited.burst=1 DEFAULT",
              "timeout.value=2s LIVE");
      assertThat(agent.exportSettings()).contains(target, "2s");
      agent.unset(target, List.of());
      app.call("annotated");
      assertThat(app.call("annotated")).contains("RateLimitedException");

      agent.set(
          new SettingsChange(
              MAIN + "#plain", Map.of("circuitBreaker", "true"), Duration.ofHours(1), null));
      agent.changeBreaker(new BreakerChange(MAIN + "#plain", BreakerChange.Action.OPEN, null));
      assertThat(app.call("plain")).contains("CircuitOpenException");
      agent.set(
          new SettingsChange(
              MAIN + "#plain", Map.of("circuitBreaker", "true"), Duration.ofMillis(1), null));
      await().atMost(App.PATIENCE).until(() -> app.call("plain").equals("ran"));

      assertThatThrownBy(
              () ->
                  agent.set(
                      new SettingsChange(MAIN + "#anotated", Map.of("timeout", "1s"), null, null)))
          .isInstanceOf(NotFoundException.class)
          .hasMessageContaining("did you mean " + target);
      assertThatThrownBy(
              () ->
                  agent.set(
                      new SettingsChange(
                          target, Map.of("timeout", "1s", "retry.atempts", "2"), null, null)))
          .hasMessageContaining("did you mean 'attempts'?");
      assertThat(agent.liveSettings()).isEmpty();
    }
  }

  @Test
  void anyMethodCanBeFoundAndBrokenAndAFeatureSwitchedBeforeItsClassLoads() {
    try (App app = Jvm.of(Main.class).start()) {
      app.call("library");
      Instance agent = app.instance();
      assertThat(agent.methods("REPEAT")).contains(REPEAT);
      assertThat(agent.methods("*Main#pl*")).containsExactly(MAIN + "#plain");

      Fault fault = agent.addFault(FaultSpec.on(REPEAT).error(Unavailable.class.getName()).build());
      assertThat(fault.matched()).containsExactly(REPEAT);
      assertThat(app.call("library")).startsWith("threw " + Unavailable.class.getName());
      agent.removeFault(fault.id());
      assertThat(app.call("library")).isEqualTo("aa");
      assertThat(app.target("#repeat").calls()).as("restored, so no longer counted").isEqualTo(1);

      assertThat(agent.addFault(FaultSpec.on(MAIN + "#plian").naturalError().build()).matched())
          .isEmpty();
      assertThatThrownBy(
              () -> agent.addFault(FaultSpec.on("java.lang.String#length").naturalError().build()))
          .hasMessageContaining("JDK");
      assertThatThrownBy(
              () -> agent.addFault(FaultSpec.on("dev.fusebox.agent.*").naturalError().build()))
          .hasMessageContaining("agent");
      app.call("loadCollections");
      assertThatThrownBy(() -> agent.addFault(FaultSpec.on("com.google.*").naturalError().build()))
          .hasMessageContaining("over 200 methods");

      assertThat(app.target("NotYetLoaded#tips").guards()).containsExactly("switchable");
      agent.switchFeature(new FeatureChange("tips", false, null, null));
      assertThat(app.call("tips")).contains("SwitchedOffException");
    }
  }
}
