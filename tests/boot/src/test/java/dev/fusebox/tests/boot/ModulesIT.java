package dev.fusebox.tests.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import java.io.File;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application in a named module that exports and opens nothing. */
class ModulesIT {
  @TempDir static Path folder;
  private static String modulePath;

  @BeforeAll
  static void compile() {
    String annotations = Build.annotationsJar().toString();
    String sources = Build.file("tests/boot/src/test/resources/modular").toString();
    String classes = folder.resolve("classes").toString();
    run(
        "javac",
        "-p",
        annotations,
        "--module-source-path",
        "app=" + sources,
        "-m",
        "app",
        "-d",
        classes);
    modulePath = classes + File.pathSeparator + annotations;
  }

  @Test
  void guardFallbackAndDashboardWorkWithNoFlags() {
    assertWorks(Jvm.launching("-p", modulePath, "-m", "app/app.Main"));
  }

  @Test
  void theyWorkInARuntimeOfOnlyTwoJdkModules() {
    Path runtime = folder.resolve("runtime");
    run(
        "jlink",
        "-p",
        modulePath,
        "--add-modules",
        "app,java.instrument",
        "--output",
        runtime.toString());
    assertWorks(Jvm.launching("-m", "app/app.Main").jdk(new Jdk(runtime)));
  }

  private static void assertWorks(Jvm jvm) {
    try (App app = jvm.start()) {
      assertThat(app.awaitOutput("answers: (.*)").group(1)).isEqualTo("exact estimate");
      assertThat(app.target("Prices#price").fallbacks()).isEqualTo(1);
      assertThat(
              app.instance()
                  .addFault(FaultSpec.on("*Prices#price").naturalError().build())
                  .matched())
          .hasSize(1);
      assertThat(app.instance().status().problems()).isEmpty();
      assertThat(app.err()).doesNotContain("WARNING");
    }
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
