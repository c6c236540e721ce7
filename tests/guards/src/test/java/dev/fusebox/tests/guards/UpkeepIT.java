package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The agent goes on when the application's heap, or its standard error, is full. */
class UpkeepIT {
  static class Main {
    private static Object[] hoard;

    public static void main(String[] args) throws Exception {
      Puppet.serve(Main.class);
    }

    static String plain() {
      return "ran";
    }

    @CircuitBreaker(minCalls = 1)
    static void failing() {
      throw new IllegalStateException();
    }

    static void fillStandardError() throws IOException {
      System.setErr(new PrintStream(new PipedOutputStream(new PipedInputStream(1)), true));
    }

    static void fillHeapForAWhile() throws InterruptedException {
      Thread.sleep(1);
      for (int size = 1 << 16; size > 0; size >>= 4) {
        try {
          while (true) {
            Object[] more = new Object[size];
            more[0] = hoard;
            hoard = more;
          }
        } catch (OutOfMemoryError full) {
          // Smaller pieces may still fit.
        }
      }
      Thread.sleep(1_000);
      hoard = null;
    }
  }

  @Test
  void aTimedSettingEndsThoughTheHeapWasFull() {
    try (App app = Jvm.of(Main.class).flags("-Xmx48m").start()) {
      app.call("plain");
      app.instance()
          .set(
              new SettingsChange(
                  Main.class.getName() + "#plain",
                  Map.of("rateLimited", "1/h"),
                  Duration.ofSeconds(1),
                  null));

      app.call("fillHeapForAWhile");

      await()
          .atMost(App.PATIENCE)
          .until(() -> (app.call("plain") + app.call("plain")).equals("ranran"));
    }
  }

  @Test
  void aCallThatOpensABreakerDoesNotWaitForTheLog() {
    try (App app = Jvm.of(Main.class).start()) {
      app.call("fillStandardError");

      assertThat(app.call("failing")).contains("IllegalStateException");
      assertThat(app.call("failing")).contains("CircuitOpenException");
    }
  }
}
