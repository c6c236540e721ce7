package dev.fusebox.tests.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.Build;
import dev.fusebox.harness.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The help, and completion as bash runs it. */
class HelpIT {
  /** Prints what Tab would offer after each of its arguments. */
  private static final String PRESS_TAB =
      """
      source "$0"
      compopt() { :; }
      for COMP_LINE; do
        read -ra COMP_WORDS <<<"$COMP_LINE"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMPREPLY=()
        _complete_fusebox
        echo "${COMPREPLY[*]}"
      done
      """;

  @Test
  void bashCompletesCommandsFlagsChoicesAndFiles(@TempDir Path folder) throws IOException {
    Path script = Files.writeString(folder.resolve("completion"), Cli.run("completion").out());
    Process bash =
        new ProcessBuilder(
                "bash",
                "-c",
                PRESS_TAB,
                script.toString(),
                "fusebox sta",
                "fusebox fault add X --de",
                "fusebox shed l",
                "fusebox drill kn",
                "fusebox drill drills/ca",
                "fusebox drill breaker X --expect-c")
            .directory(Build.root().toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8).lines())
        .containsExactly(
            "status", "--delay", "low", "knee", "drills/cascade.yaml", "--expect-calls");
  }

  @Test
  void helpListsTheCommandsAndGoesDownToAnInnerOne() {
    assertThat(Cli.run("--help").out()).contains("status", "completion");
    assertThat(Cli.run("help", "fault", "add").out())
        .startsWith("Usage: fusebox fault add")
        .isEqualTo(Cli.run("fault", "add", "--help").out());
  }
}
