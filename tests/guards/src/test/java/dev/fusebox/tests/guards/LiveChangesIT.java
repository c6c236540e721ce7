package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.RateLimited;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exporting and undoing live changes, with every method called by its short name. */
class LiveChangesIT {
  @TempDir static Path folder;
  private static App app;
  private static Instance agent;

  static class Kiosk {
    private static int attempts;

    public static void main(String[] args) throws Exception {
      Puppet.serve(Kiosk.class);
    }

    @RateLimited(value = "100/s", name = "till")
    static void buy() {}

    @RateLimited(value = "100/s", name = "till")
    static void refund() {}

    static String browse() {
      return "browsed";
    }

    static String restock() {
      return Stockroom.open();
    }

    static String sell() {
      if (++attempts == 1) {
        throw new SoldOut();
      }
      return "sold";
    }
  }

  static class Stockroom {
    static String open() {
      return "open";
    }
  }

  static class SoldOut extends RuntimeException {}

  static class North {
    static class Branch {
      static void close() {}
    }
  }

  static class South {
    static class Branch {
      static void close() {}
    }
  }

  @BeforeAll
  static void start() throws IOException {
    Path file = write("targets:\n  Stockroom.open:\n    rateLimited: 1/h\n");
    app = Jvm.of(Kiosk.class).option("config", file).start();
    app.call("browse");
    agent = app.instance();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @AfterEach
  void undoEverything() {
    agent.stopAll();
    agent.liveSettings().forEach(change -> agent.unset(change.target(), List.of()));
  }

  private static Path write(String yaml) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "fusebox", ".yaml"), yaml);
  }

  private static void set(String target, String key, String value, Duration lease) {
    agent.set(new SettingsChange(target, Map.of(key, value), lease, null));
  }

  private static List<String> values(List<Setting> settings) {
    return settings.stream().map(setting -> setting.key() + "=" + setting.value()).toList();
  }

  @Test
  void anExportRestartsAsWhatWasLiveLessWhatHasALease() throws IOException {
    set("Kiosk#buy", "rateLimited.burst", "7", null);
    set("Kiosk#refund", "rateLimited", "50/s", null);
    set("Kiosk#buy", "rateLimited", "5/s", null);
    set("Kiosk#browse", "timeout", "900ms", null);
    set("*", "timeout", "3s", null);
    set("Kiosk#browse", "timeout", "1m", Duration.ofHours(1));

    String export = agent.exportSettings();

    assertThat(export).contains("# Left out, since it ends with a lease: timeout.value=1m");
    try (App restarted = Jvm.of(Kiosk.class).option("config", write(export)).start()) {
      assertThat(restarted.call("restock")).isEqualTo("open");
      assertThat(restarted.call("restock")).contains("RateLimitedException");
      Instance again = restarted.instance();
      assertThat(values(again.settings("Kiosk.refund"))).contains("rateLimited.value=5/s");
      assertThat(values(again.settings("Kiosk.browse"))).contains("timeout.value=3s");
      assertThat(again.status().problems()).isEmpty();
    }
  }

  @Test
  void anExportSavedOverTheFileInUseKeepsThatFilesSettingsThroughARestart() throws IOException {
    Path file = write("targets:\n  Stockroom.open:\n    rateLimited: 1/h\n    timeout: 9s\n");
    Jvm kiosk = Jvm.of(Kiosk.class).option("config", file);
    try (App first = kiosk.start()) {
      first.call("restock");
      first
          .instance()
          .set(new SettingsChange("Stockroom.open", Map.of("timeout", "4s"), null, null));
      Files.writeString(file, first.instance().exportSettings());
    }
    try (App restarted = kiosk.start()) {
      assertThat(restarted.call("restock")).isEqualTo("open");
      assertThat(restarted.call("restock")).contains("RateLimitedException");
      assertThat(values(restarted.instance().settings("Stockroom.open")))
          .contains("timeout.value=4s");
      assertThat(restarted.instance().liveChanges()).isEmpty();
    }
  }

  @Test
  void anUndoTakesOnlyItsOwnRow() {
    set("Kiosk#browse", "timeout", "2s", null);
    set("Kiosk#browse", "timeout", "3s", Duration.ofHours(1));
    set("*", "timeout", "4s", null);

    agent.unset("*", List.of("timeout"));
    agent.unset("Kiosk.browse", List.of("timeout"));

    assertThat(values(agent.liveSettings())).containsExactly("timeout.value=2s");
    assertThat(app.cli("unset", "--all").status()).isZero();
    assertThat(agent.liveSettings()).isEmpty();
  }

  @Test
  void nothingIsLeftOfAnAddedGuardThatIsUndone() {
    set("Kiosk#browse", "rateLimited", "5/s", null);
    set("Kiosk#browse", "rateLimited.burst", "9", null);
    set("Kiosk#browse", "switchable", "browsing", null);
    agent.switchFeature(new FeatureChange("browsing", false, null, null));
    assertThat(agent.exportSettings()).contains("the feature browsing is switched off");

    agent.unset("Kiosk#browse", List.of("rateLimited.value", "switchable.value"));

    assertThat(agent.liveSettings()).isEmpty();
    assertThat(agent.switches().features()).noneMatch(each -> each.name().equals("browsing"));
    set("Kiosk#browse", "switchable", "browsing", null);
    assertThat(app.call("browse")).isEqualTo("browsed");
  }

  @Test
  void aShortNameWorksInAFileAndAFaultAndANestedClassMayHaveADot() {
    assertThat(app.call("restock")).isEqualTo("open");
    assertThat(app.call("restock")).contains("RateLimitedException");

    assertThat(app.cli("fault", "add", "--error", "Kiosk.browse", "--first", "1").err()).isEmpty();
    assertThat(app.call("browse")).contains("InjectedFaultException");
    assertThat(agent.targets("Kiosk#browse").get(0).injected()).isEqualTo(1);

    agent.addFault(FaultSpec.on("Kiosk#browse").error(SoldOut.class.getCanonicalName()).build());
    assertThat(app.call("browse")).contains("SoldOut");
    set("Kiosk#sell", "retry.on", SoldOut.class.getCanonicalName(), null);
    assertThat(app.call("sell")).isEqualTo("sold");
  }

  @Test
  void aFaultReturnsOnlyWhatTheMethodCan() {
    assertThat(app.cli("fault", "add", "Kiosk#sell", "--return", "shut", "--first", "1").err())
        .isEmpty();
    assertThat(app.call("sell")).isEqualTo("shut");

    assertThat(app.cli("fault", "add", "Kiosk#buy", "--return", "3").err())
        .contains("return 3 cannot work on", "Kiosk#buy", "void");
  }

  @Test
  void aShortNameThatFitsNoClassOrSeveralIsRefused() throws IOException {
    String[] both = {North.Branch.class.getName(), South.Branch.class.getName()};
    assertThatThrownBy(() -> agent.addFault(FaultSpec.on("Kiosc#buy").naturalError().build()))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> set("Branch#close", "timeout", "1s", null))
        .hasMessageContainingAll(both);

    Path file = write("targets:\n  Branch#close:\n    timeout: 1s\n");
    assertThat(Cli.finish(Jvm.of(Kiosk.class).option("config", file)).err())
        .contains(both)
        .contains(".yaml:3");
  }
}
