package dev.fusebox.tests.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.guest.Guest;
import com.example.guest.PretendJava11;
import com.example.guest.Unusual;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the agent does, and does not do, to a JVM that starts with it. */
class GuestIT {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.fusebox.harness.Jdk#supported")
  void itGuardsAndServesWithoutLeavingAMark(Jdk jdk) throws IOException {
    String properties;
    try (App plain = Jvm.of(Guest.class).jdk(jdk).withoutAgent().start()) {
      assertThat(plain.call("active")).isEqualTo("false");
      properties = plain.call("propertyNames");
    }
    Path loaded = folder.resolve("classes.log");
    Path instanceFile;
    try (App app = Jvm.of(Guest.class).jdk(jdk).flags("-Xlog:class+load:file=" + loaded).start()) {
      assertThat(app.call("active")).isEqualTo("true");
      assertThat(app.call("limited")).isEqualTo("ran");
      assertThat(app.call("limited")).isEqualTo("limited");
      assertThat(app.target("Guarded#limited").calls()).isEqualTo(2);

      assertThat(app.call("strangeThreads")).isEqualTo("[]");
      assertThat(app.call("propertyNames")).isEqualTo(properties);
      assertThat(app.err().lines())
          .singleElement()
          .asString()
          .contains(app.instanceFile().url())
          .doesNotContain(app.instanceFile().token());
      instanceFile = app.home().resolve("instances/" + app.pid() + ".json");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(instanceFile)))
          .isEqualTo("rw-------");
    }
    assertThat(instanceFile).doesNotExist();
    assertThat(Files.readAllLines(loaded))
        .filteredOn(line -> line.matches(".*(util.logging.LogManager|MBeanServerFactory) .*"))
        .isEmpty();
  }

  @Test
  void theApplicationCanStillSizeTheCommonPool() {
    try (App app = Jvm.of(Unusual.class).start()) {
      app.awaitOutput("parallelism 7");
    }
  }

  @Test
  void aClassOfTheJdkThatLoadsWhileAnotherIsWovenGetsItsHooksToo() throws IOException {
    Path log = folder.resolve("redefined.log");
    try (App app = Jvm.of(Unusual.class).flags("-Xlog:redefine+class+load:file=" + log).start()) {
      app.awaitOutput("parallelism");

      await().atMost(Child.PATIENCE).until(() -> Files.readString(log).contains(Unusual.HOOKED));
    }
  }

  @Test
  void aLoaderThatSeesNothingIsGuardedAndCanStillBeCollected() {
    String classes = Guest.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    try (App app = Jvm.of(Guest.class).option("port", "off").start()) {
      assertThat(app.call("isolated", classes, Build.annotationsJar().toString()))
          .isEqualTo("ran limited");
      await().atMost(Child.PATIENCE).until(() -> app.call("liveLoaders").equals("0"));
      assertThat(app.err()).isEmpty();
    }
  }

  @Test
  void aPortInUseCostsOneWarningAndNoGuard() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        App app = Jvm.of(Guest.class).option("port", taken.getLocalPort()).start()) {
      app.awaitOutput("WARNING");
      assertThat(app.call("limited")).isEqualTo("ran");
      assertThat(app.call("limited")).isEqualTo("limited");
      assertThat(app.err().lines())
          .singleElement()
          .asString()
          .contains("port " + taken.getLocalPort());
    }
  }

  @Test
  void twoAgentsWithNoPortGivenEachFindOne() {
    try (App first = Jvm.of(Guest.class).option("port", null).start();
        App second = Jvm.of(Guest.class).option("port", null).start()) {
      assertThat(first.instanceFile().url())
          .startsWith("http://127.0.0.1:")
          .isNotEqualTo(second.instanceFile().url());
    }
  }

  @Test
  void aBadOptionStopsTheJvmWithOneLine() {
    Cli.Result result = Cli.finish(Jvm.of(Guest.class).option("confg", "x.yaml"));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err().lines()).singleElement().asString().contains("did you mean 'config'?");
  }

  @Test
  void aMissingConfigFileStopsTheJvmWithOneLine() {
    Path missing = folder.resolve("missing.yaml");
    Cli.Result result = Cli.finish(Jvm.of(Guest.class).env("FUSEBOX_CONFIG", missing.toString()));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err().lines()).singleElement().asString().contains(missing.toString());
  }

  @Test
  void aHomeThatCannotBeWrittenCostsOneWarningAndNotTheDashboard() throws IOException {
    // A file in the folder's place stops root too, which permissions would not.
    Path home = Files.createFile(folder.resolve("home"));
    try (App app = Jvm.of(Guest.class).home(home).option("token", "secret").start()) {
      String url = app.awaitOutput("Dashboard: (\\S+)").group(1);
      app.awaitOutput("WARNING: Cannot write to the home folder");
      Cli.Result status =
          Cli.finish(Cli.command(folder, "status", "--agent", url).env("FUSEBOX_TOKEN", "secret"));
      assertThat(status.out()).contains("process " + app.pid());
    }
  }

  @Test
  void theJarWorksAloneInAFolderWithAnAwkwardName() throws IOException {
    Path alone = Files.createDirectory(folder.resolve("my tools #1 100%"));
    Path jar = Files.copy(Build.agentJar(), alone.resolve("fusebox.jar"));
    String flag = "-javaagent:fusebox.jar=port=0,home=" + folder;
    try (App app =
            Jvm.of(Guest.class).withoutAgent().flags(flag).directory(alone).home(folder).start();
        InputStream page = URI.create(app.instanceFile().url()).toURL().openStream()) {
      assertThat(new String(page.readAllBytes(), UTF_8)).contains("<title>");
      assertThat(app.call("limited") + " " + app.call("limited")).isEqualTo("ran limited");
      Jvm status = Jvm.ofJar(jar).withoutAgent().args("status", "--home", folder.toString());
      assertThat(Cli.finish(status).out()).containsPattern("Guarded#limited +2 ");
    }
  }

  @Test
  void aSecondFlagForTheAgentIsIgnored() {
    try (App app =
        Jvm.of(Guest.class)
            .option("port", "off")
            .flagsAfterAgent("-javaagent:" + Build.agentJar())
            .start()) {
      assertThat(app.call("limited")).isEqualTo("ran");
      assertThat(app.err().lines()).singleElement().asString().contains("already running");
    }
  }

  @Test
  void aJvmThatReportsAnOldVersionGetsOneLineAndRunsOn() {
    try (App app = Jvm.of(Guest.class).flags(AgentFlag.of(PretendJava11.class)).start()) {
      assertThat(app.call("limited") + app.call("limited")).isEqualTo("ranran");
      assertThat(app.err().lines()).singleElement().asString().contains("needs Java 17");
    }
  }
}
