package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fusebox.harness.App;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Scratch;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.platform.console.ConsoleLauncher;

class NewerJdkIT {
  /** On a JDK with virtual threads, the suites run on those too. */
  @Test
  void timeoutsEndEveryClientsIoOnJdk25() {
    assumeTrue(Runtime.version().feature() < 25, "the suites themselves run on this JDK");
    Path home = Scratch.folder();

    try (App suites =
        Jvm.of(ConsoleLauncher.class)
            .jdk(Jdk.release(25))
            .home(home)
            .flags("-Dagent.home=" + home)
            .args(
                "execute",
                "--select-package",
                getClass().getPackageName(),
                "--include-classname",
                ".*IT")
            .args("--include-tag", DeadlineSuite.TAG, "--fail-if-no-tests", "--disable-ansi-colors")
            .start()) {
      assertThat(suites.awaitExit()).as(suites::out).isZero();
      assertThat(suites.out()).contains("virtual, TLS");
    }
  }
}
