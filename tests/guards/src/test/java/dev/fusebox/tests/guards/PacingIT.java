package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited;
import dev.fusebox.RejectedException;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Warm-up and the pacing of retries, from the config file, on blocking methods and futures. */
class PacingIT {
  private static final String CONFIG =
      """
      targets:
        Service#poll*:
          retry: {attempts: 5, failWhen: isBad, retryAfter: pause, maxDuration: 1m, maxBackoff: 1d}
        Service#cold*:
          rateLimited: {value: 30/h, warmUp: 1d}
      """;

  static class Service {
    private static Iterator<String> answers;

    public static void main(String[] args) throws Exception {
      Puppet.serve(Service.class);
    }

    static String poll() {
      return answers.next();
    }

    static CompletableFuture<String> pollLater() {
      return CompletableFuture.completedFuture(answers.next());
    }

    static boolean isBad(String answer) {
      return !answer.equals("good");
    }

    static Duration pause(String answer) {
      return answer.equals("closed") ? Duration.ofHours(1) : Duration.ZERO;
    }

    static String cold() {
      return "ok";
    }

    static CompletableFuture<String> coldLater() {
      return CompletableFuture.completedFuture("ok");
    }

    @RateLimited(value = "30/h", warmUp = "1d")
    static String annotated() {
      return "ok";
    }

    static List<String> retries() {
      answers =
          List.of("busy", "good", "busy", "closed", "busy", "good", "busy", "closed").iterator();
      return List.of(poll(), poll(), pollLater().join(), pollLater().join());
    }

    static List<String> limits() {
      return List.of(
          twice(Service::cold), twice(() -> coldLater().join()), twice(Service::annotated));
    }

    private static String twice(Supplier<String> method) {
      String first = method.get();
      try {
        return first + " " + method.get();
      } catch (RejectedException | CompletionException refused) {
        return first + " refused";
      }
    }
  }

  @Test
  void aPausePastMaxDurationEndsTheRetriesAndAColdLimitHasOneCall(@TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("fusebox.yaml"), CONFIG);
    try (App app = Jvm.of(Service.class).option("config", file).start()) {
      assertThat(app.call("retries")).isEqualTo("[good, closed, good, closed]");
      assertThat(app.call("limits")).isEqualTo("[ok refused, ok refused, ok refused]");
    }
  }
}
