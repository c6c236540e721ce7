package dev.fusebox.tests.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.BulkheadFullException;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The packaged command against two methods, of which the drill gives one an adaptive bulkhead. */
class OverloadDrillIT {
  /** Serves {@code /adaptive} and {@code /unguarded}. */
  public static final class Stock {
    private Stock() {}

    public static void main(String[] args) throws IOException {
      String url =
          PlainService.serve(
              exchange -> {
                boolean guarded = exchange.getRequestURI().getPath().equals("/adaptive");
                try {
                  PlainService.reply(exchange, 200, guarded ? adaptive() : unguarded());
                } catch (BulkheadFullException full) {
                  PlainService.reply(exchange, 503, "");
                }
              });
      System.out.println("listens on " + url);
    }

    static String adaptive() {
      return "7";
    }

    static String unguarded() {
      return "7";
    }
  }

  /**
   * Goodput is not judged, since it depends on the machine. One that stands still gets more tries.
   */
  private static Cli.Result drill(
      App app, String url, String method, int expectedStatus, String... more) {
    List<String> args =
        new ArrayList<>(
            List.of(
                "drill",
                "overload",
                "*Stock#" + method,
                "--url=" + url + "/" + method,
                "--delay=50ms",
                "--skip=overload.goodput,overload.shrunk-goodput",
                "--warm-up=1s",
                "--for=600ms",
                "--p99=800ms"));
    args.addAll(List.of(more));
    for (int tries = 1; ; tries++) {
      Cli.Result result = Cli.finish(Cli.command(app.home(), args.toArray(String[]::new)));
      if (tries == 5 || result.status() == expectedStatus) {
        return result;
      }
    }
  }

  @Test
  void anAdaptiveBulkheadPassesAndAnUnguardedMethodFails() {
    try (App app = Jvm.of(Stock.class).flags("-Dsun.net.httpserver.nodelay=true").start()) {
      String url = app.awaitOutput("listens on (\\S+)").group(1);

      CompletableFuture<Cli.Result> failing =
          CompletableFuture.supplyAsync(() -> drill(app, url, "unguarded", 1));
      Cli.Result adaptive =
          drill(app, url, "adaptive", 0, "--set=bulkhead=500", "--set=bulkhead.adaptive=true");
      Cli.Result unguarded = failing.join();

      assertThat(adaptive.status()).as(adaptive.toString()).isZero();
      assertThat(adaptive.out()).contains("After the overload");
      assertThat(unguarded.status()).as(unguarded.toString()).isEqualTo(1);
      assertThat(unguarded.out()).contains("No bulkhead bounds the calls that wait");
      assertThat(app.instance().faults()).isEmpty();
    }
  }
}
