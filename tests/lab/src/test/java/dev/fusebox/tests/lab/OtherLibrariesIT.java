package dev.fusebox.tests.lab;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.lab.drill.DrillOrder;
import dev.fusebox.lab.drill.DrillRun;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.drill.file.DrillFile;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drills that meet other libraries' guards. The script drill-verdicts runs many more. */
class OtherLibrariesIT {
  @TempDir static Path folder;
  private static App app;
  private static String url;

  @BeforeAll
  static void start() {
    app =
        Jvm.of(PlainService.class)
            .flags("-Dsun.net.httpserver.nodelay=true", "-Dcsp.sentinel.log.dir=" + folder)
            .start();
    url = app.awaitOutput("listens on (\\S+)").group(1);
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  /** A busy machine rightly gives no verdict, so it gets more tries. */
  private static DrillResult run(Supplier<Script> script) {
    for (int tries = 1; ; tries++) {
      DrillResult result = new DrillRun(script.get(), line -> {}).run(app.instance());
      if (tries == 5 || !result.conclusion().contains("fell behind")) {
        return result;
      }
    }
  }

  private static DrillResult drill(String kind, String target, String path) {
    Map<String, String> options =
        Map.of(
            "warmUp",
            "300ms",
            "for",
            "500ms",
            "rate",
            "20/s",
            "skip",
            "breaker.latency",
            "expectRecovery",
            "1m");
    return run(
        new DrillOrder(kind, target, List.of(url + path), null, null, null, options, null)::script);
  }

  @Test
  void aBreakerOfResilience4jIsJudgedByItsOwnSettingsWithTheFaultOnWhatItGuards() {
    DrillResult result = drill("breaker", "resilience4j:brief", "/resilience/brief");

    assertThat(result.verdict()).as(result.conclusion()).isEqualTo(Verdict.PASSED);
    assertThat(result.criteria(Criterion.Status.PASSED))
        .extracting(Criterion::text)
        .contains(
            "The breaker opens after 5 failures", "Half-open lets no more than 4 probes through");
    assertThat(result.scenario()).anyMatch(line -> line.endsWith("/behind/resilience/brief."));
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The other traffic goes on until it is stopped.
  void noDrillOpensABreakerThatOthersAreCalling() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("outage.yaml"),
            """
            requests: {url: '${URL}/resilience/busy'}
            rate: 200/s
            phases: [{for: 1m, faults: {target: 'http:*', error: true}, expect: {status: 500}}]
            """);
    call("/resilience/busy");
    ScheduledExecutorService others = Executors.newSingleThreadScheduledExecutor();
    others.scheduleWithFixedDelay(() -> call("/resilience/busy"), 0, 20, MILLISECONDS);
    try {
      assertThat(
              List.of(
                  drill("breaker", "resilience4j:busy", "/resilience/busy"),
                  run(() -> DrillFile.read(file, Map.of("URL", url)))))
          .allMatch(result -> result.verdict() == Verdict.COULD_NOT_RUN)
          .allSatisfy(
              result ->
                  assertThat(result.conclusion())
                      .startsWith("Others are calling resilience4j:busy"));
    } finally {
      others.shutdown();
      await().until(others::isTerminated);
    }
    TargetStats breaker = app.target("resilience4j:busy");
    assertThat(breaker.outcomes().failed()).as("the file's trial request").isOne();
    assertThat(breaker.outcomes().open()).isZero();
    assertThat(breaker.breaker().state()).isEqualTo(BreakerState.CLOSED);
  }

  private static void call(String path) {
    try {
      URI.create(url + path).toURL().openStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
