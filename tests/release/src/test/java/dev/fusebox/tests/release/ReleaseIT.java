package dev.fusebox.tests.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.Instance;
import dev.fusebox.control.remote.RemoteInstance;
import dev.fusebox.harness.Child;
import dev.fusebox.tests.release.Page.Excerpt;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A clone is installed, and then used with nothing but what the README and the manual say. */
@TestMethodOrder(OrderAnnotation.class)
class ReleaseIT {
  static final List<String> PUBLISHED =
      List.of(
          "annotations",
          "control",
          "core",
          "integrations",
          "lab",
          "dashboard",
          "cli",
          "agent",
          "junit");

  private static final Page README = Page.read(Path.of("README.md"));
  private static final Page DEPLOYING = Page.read(Path.of("docs/deploying.md"));

  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>com.example</groupId>
        <artifactId>project</artifactId>
        <version>1</version>
        <properties>
          <maven.compiler.source>17</maven.compiler.source>
          <maven.compiler.target>17</maven.compiler.target>
        </properties>
        %s
      </project>
      """;

  /** The versions that Spring Boot 2.7 manages. */
  private static final String OLD_LIBRARIES =
      """
      <dependency>
        <groupId>org.junit.jupiter</groupId>
        <artifactId>junit-jupiter</artifactId>
        <version>5.8.2</version>
        <scope>test</scope>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson.core</groupId>
        <artifactId>jackson-databind</artifactId>
        <version>2.13.5</version>
      </dependency>
      """;

  private static final String GREETER_TEST =
      """
      import static org.junit.jupiter.api.Assertions.assertEquals;

      import com.fasterxml.jackson.core.json.PackageVersion;
      import dev.fusebox.junit.Agent;
      import dev.fusebox.junit.InjectFault;
      import org.junit.jupiter.api.Test;

      class GreeterTest {
        @Test
        @InjectFault(target = "Greeter#greet", error = true)
        void theBreakerOpens(Agent agent) {
          for (int i = 0; i < 10; i++) Greeter.greet("Ada");
          agent.assertThat("Greeter#greet").breakerOpened().fellBack(10);
          assertEquals("2.13.5", PackageVersion.VERSION.toString());
        }
      }
      """;

  private static Newcomer user;
  private static Path clone;
  private static Path project;
  private static Path secondClone;
  private static Child secondBuild;

  @BeforeAll
  static void installACloneAndBuildTheReadmesProject() throws IOException {
    user = new Newcomer();
    clone = user.cloneAs("first");
    user.run(clone, readme("mvn .*install") + " -B -q -Prelease");

    secondClone = user.cloneAs("second one");
    secondBuild =
        user.start(
            secondClone,
            "TZ=Asia/Tokyo LC_ALL=C exec "
                + "mvn -B -q --offline -Prelease -Dmaven.test.skip -pl agent,junit -am package");

    project = newProject("project", "<dependencies>" + block(README, "xml", 0) + "</dependencies>");
    user.run(project, "mvn -B -q compile");
  }

  @AfterAll
  static void stop() {
    if (secondBuild != null) {
      secondBuild.close();
    }
  }

  @Test
  void aNewProjectThatFollowsTheReadmeIsGuarded() throws IOException {
    for (String name : List.of("fusebox.jar", "fusebox-annotations.jar")) {
      Files.copy(clone.resolve(readme("\\w+/target/" + name)), project.resolve(name));
    }
    try (Child greeter = user.start(project, "exec " + readme("java -javaagent:.* Greeter"))) {
      greeter.awaitOutput("Dashboard: ");
      assertTheMainJob(project, greeter);
    }
  }

  @Test
  void theJarAloneInAnEmptyFolderAttachesAndGuards() throws IOException {
    Path folder = user.newFolder("empty");
    Files.copy(user.installed("agent", "-all"), folder.resolve("fusebox.jar"));
    assertThat(fusebox(folder, "fusebox --version").strip())
        .isEqualTo("fusebox " + System.getProperty("build.version"));
    user.run(folder, "java -jar fusebox.jar completion | bash -n");

    try (Child greeter = user.start(project, "exec java -cp target/classes Greeter")) {
      greeter.awaitOutput("Good morning");
      fusebox(folder, readme("fusebox attach PID.*").replace("PID", "" + greeter.pid()));
      assertTheMainJob(folder, greeter);
    }
    assertThat(folder.toFile().list()).containsExactly("fusebox.jar");
  }

  @Test
  void theMavenRecipeRunsTestsUnderTheAgentBesideOldLibraries() throws IOException {
    String dependencies =
        block(DEPLOYING, "xml", 0).replace("</dependencies>", OLD_LIBRARIES + "</dependencies>");
    Path tested = newProject("tested", dependencies + block(DEPLOYING, "xml", 1));
    write(tested.resolve("src/test/java/GreeterTest.java"), GREETER_TEST);

    assertThat(user.run(tested, "mvn -B test")).contains("Tests run: 1, Failures: 0, Errors: 0");
  }

  @Test
  void theDemoPrintsALinkToAShopWithTrafficAndStopsWhatItStarted() {
    try (Child demo = user.start(clone, "exec " + readme("scripts/demo.*"))) {
      Instance shop = RemoteInstance.at(demo.awaitOutput("Open (\\S+)").group(1), null);
      demo.await(
          "traffic",
          () -> shop.targets("*.Points#balance").stream().filter(t -> t.calls() > 0).findAny());
      List<ProcessHandle> started =
          ProcessHandle.of(demo.pid()).orElseThrow().descendants().toList();

      demo.signal("TERM");

      demo.awaitSuccess(Child.PATIENCE);
      assertThat(started).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }
  }

  @ParameterizedTest
  @FieldSource("PUBLISHED")
  void sourcesAndJavadocAreInstalled(String module) throws IOException {
    assertThat(entries(user.installed(module, "-sources")))
        .anyMatch(name -> name.endsWith(".java"));
    assertThat(entries(user.installed(module, "-javadoc")))
        .anyMatch(name -> name.endsWith("package-summary.html"));
  }

  /** It comes last, so that the other tests run while the second clone builds. */
  @ParameterizedTest
  @FieldSource("PUBLISHED")
  @Order(Order.DEFAULT + 1)
  void aBuildElsewhereGivesTheSameBytes(String module) throws IOException {
    secondBuild.awaitSuccess(Newcomer.PATIENCE);
    try (Stream<Path> files = Files.list(clone.resolve(module + "/target"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".jar")))
          .hasSizeGreaterThanOrEqualTo(3)
          .allSatisfy(
              jar ->
                  assertThat(Files.mismatch(jar, secondClone.resolve(clone.relativize(jar))))
                      .as("the first byte that differs")
                      .isEqualTo(-1));
    }
  }

  /** A fault makes the fallback answer and the breaker open, and the dashboard shows it. */
  private static void assertTheMainJob(Path folder, Child greeter) throws IOException {
    greeter.awaitOutput("Good morning, Ada");
    fusebox(folder, readme("fusebox fault add 'Greeter#greet'.*"));
    greeter.awaitOutput("Hi \\(InjectedFaultException\\)");
    greeter.awaitOutput("Hi \\(CircuitOpenException\\)");

    String link =
        Pattern.compile("http://\\S+#token=\\S+")
            .matcher(fusebox(folder, readme("fusebox ps.*")))
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    try (InputStream page = URI.create(link).toURL().openStream()) {
      assertThat(new String(page.readAllBytes(), UTF_8)).contains("<title>");
    }
    assertThat(RemoteInstance.at(link, null).targets("Greeter#greet").get(0).outcomes().open())
        .isPositive();
  }

  private static String fusebox(Path folder, String command) {
    return user.run(folder, readme("alias fusebox=.*") + "\n" + command);
  }

  /** The first line of code in the README that matches. */
  private static String readme(String regex) {
    return Stream.concat(README.blocks("sh"), README.inlineCode())
        .flatMap(code -> code.text().lines())
        .filter(line -> line.matches(regex))
        .findFirst()
        .orElseThrow(() -> new AssertionError("The README has no code like: " + regex));
  }

  private static String block(Page page, String language, int index) {
    return page.blocks(language).map(Excerpt::text).toList().get(index);
  }

  private static Path newProject(String name, String pomElements) throws IOException {
    Path folder = user.newFolder(name);
    write(folder.resolve("pom.xml"), POM.formatted(pomElements));
    write(folder.resolve("src/main/java/Greeter.java"), block(README, "java", 0));
    return folder;
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}
