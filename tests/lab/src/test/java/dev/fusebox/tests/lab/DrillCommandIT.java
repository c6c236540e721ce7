package dev.fusebox.tests.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.control.Switches;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.SampleShop;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.DrillResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command against the shop. No assertion here depends on how fast the machine is. */
class DrillCommandIT {
  private static final String POINTS = "com.example.shop.Points#balance";
  private static final String HELD_FAULT =
      """
      requests: {url: '${SHOP}/prices/1'}
      rate: 5/s
      phases:
        - for: 10m
          faults: {target: 'com.example.shop.Inventory#price', delay: 1ms}
          settings: {'com.example.shop.Inventory#price': {timeout: 9s}}
          switches: {recommendations: off}
        - {for: 10m, faults: {target: 'http:*', error: true}, expect: {status: 200}}
      """;

  private static SampleShop shop;
  @TempDir Path folder;

  @BeforeAll
  static void start() {
    shop = SampleShop.start();
    shop.get("/prices/1");
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  /** A busy machine rightly gives no verdict, so it gets more tries. */
  private static Cli.Result drill(String... args) {
    String[] all = Stream.concat(Stream.of("drill"), Stream.of(args)).toArray(String[]::new);
    for (int tries = 1; ; tries++) {
      Cli.Result result = Cli.finish(Cli.command(shop.app().home(), all).env("SHOP", shop.url("")));
      if (tries == 5 || !result.err().contains("fell behind")) {
        return result;
      }
    }
  }

  private String file(String yaml) throws IOException {
    return Files.writeString(folder.resolve("drill.yaml"), yaml).toString();
  }

  private App holdingAFault() throws IOException {
    App drill =
        Cli.command(shop.app().home(), "drill", file(HELD_FAULT)).env("SHOP", shop.url("")).start();
    drill.await("its fault", () -> shop.instance().faults().stream().findAny());
    return drill;
  }

  private static boolean nothingIsInForce() {
    Instance agent = shop.instance();
    return agent.faults().isEmpty()
        && agent.liveSettings().isEmpty()
        && agent.switches().features().stream().allMatch(Switches.Feature::on);
  }

  @Test
  void theBreakerDrillPassesOnTheShopAndItsReportsHoldNoSecret() throws IOException {
    Cli.Result result =
        drill(
            "breaker",
            "Points#balance",
            "--url",
            shop.url("/points/ann?key=s3cret"),
            "-H",
            "X-Key: s3cret",
            "--rate",
            "10/s",
            "--for",
            "1s",
            "--warm-up",
            "1s",
            "--set",
            "circuitBreaker.openFor=1s",
            "--set",
            "timeout=false",
            "--expect-recovery",
            "1m",
            "--skip",
            "breaker.latency",
            "--out",
            folder.toString(),
            "--json");

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(Json.read(result.out(), DrillResult.class).criteria(Criterion.Status.PASSED))
        .extracting(Criterion::id)
        .contains("breaker.opens", "breaker.probes", "breaker.reopens", "breaker.closes");
    for (String name : List.of("report.html", "report.md", "report.json", "junit.xml")) {
      assertThat(folder.resolve(name))
          .content(UTF_8)
          .contains("Half-open lets")
          .doesNotContain("s3cret");
    }
    assertThat(result.err()).doesNotContain("s3cret");
    assertThat(shop.app().target(POINTS).breaker().state()).isEqualTo(BreakerState.CLOSED);
    await().atMost(Child.PATIENCE).until(DrillCommandIT::nothingIsInForce);
  }

  @Test
  void aLimitThatIsNotTheOneMeantExitsWith1AndTheCause() {
    Cli.Result result =
        drill(
            "limiter",
            "Catalog#products",
            "--url",
            shop.url("/products"),
            "--expect-rate",
            "5/s",
            "--for",
            "1s",
            "--warm-up",
            "500ms",
            "--json");
    assertThat(result.status()).as(result.err()).isEqualTo(1);
    assertThat(result.out()).contains("The limit in force is 100/s");
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The other traffic goes on until it is stopped.
  void besideOtherTrafficADrillGoesOnOnlyIfItsOwnRequestsReachTheMethod() throws IOException {
    ScheduledExecutorService others = Executors.newSingleThreadScheduledExecutor();
    others.scheduleWithFixedDelay(() -> shop.get("/recommendations/bob"), 0, 50, MILLISECONDS);
    try {
      Cli.Result missing =
          drill("fallback", "Catalog#recommend", "--url", shop.url("/health"), "--warm-up", "1s");
      assertThat(missing.status()).as(missing.err()).isEqualTo(2);
      assertThat(missing.out() + missing.err()).contains("The requests do not reach");

      Cli.Result reaching =
          drill(
              file(
                  """
          requests: {url: '${SHOP}/recommendations/ann'}
          rate: 5/s
          phases: [{for: 1s, expect: {target: 'Catalog#recommend', ok: 100%}}]
          """));
      assertThat(reaching.status()).as(reaching.err()).isZero();

      String outage =
          """
    requests: {url: '${SHOP}/points/ann'}
    rate: 20/s
    phases:
      - for: 1m
        faults: {target: 'http:*/points/*', error: true}
        until: {target: 'Points#balance', breaker: open}
    """;
      Cli.Result opening = drill(file(outage));
      assertThat(opening.status()).as(opening.err()).isZero();
      assertThat(shop.app().target(POINTS).breaker().state()).isEqualTo(BreakerState.CLOSED);
    } finally {
      others.shutdown();
      await().until(others::isTerminated);
    }
  }

  @Test
  void aDrillWhoseFaultIsMisspeltDoesNotPass() throws IOException {
    Cli.Result result =
        drill(
            file(
                """
                requests: {url: '${SHOP}/health'}
                rate: 2/s
                phases: [{for: 500ms, faults: {target: 'com.example.shop.Points#balanse', error: true}, expect: {status: 200}}]
                """));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("com.example.shop.Points#balanse", "did you mean " + POINTS);
  }

  @Test
  void stopAllEndsTheDrillBeforeItsNextStep() throws IOException {
    try (App drill = holdingAFault()) {
      shop.instance().stopAll();
      assertThat(drill.awaitExit()).isEqualTo(2);
      assertThat(drill.err()).contains("Stop-all ended the drill");
    }
    assertThat(shop.instance().endedFaults())
        .noneMatch(fault -> fault.spec().target().equals("http:*"));
    await().atMost(Child.PATIENCE).until(DrillCommandIT::nothingIsInForce);
  }

  @Test
  void whatAKilledDrillLeavesHasUnderTenSecondsToLive() throws IOException {
    try (App drill = holdingAFault()) {
      drill.kill();
      assertThat(shop.instance().faults()).allMatch(fault -> fault.remainingMillis() < 10_000);
      assertThat(shop.instance().liveSettings())
          .allMatch(setting -> setting.remainingMillis() < 10_000);
    }
    await().atMost(Child.PATIENCE).until(DrillCommandIT::nothingIsInForce);
  }

  @Test
  void aFleetsDashboardStandsForItsMembers() throws IOException {
    try (App dashboard = Cli.command(shop.app().home(), "dashboard", "--port", "0").start()) {
      String link = dashboard.awaitOutput("agent: (\\S+)").group(1);
      String yaml =
          """
    requests: {url: '${SHOP}/prices/1'}
    rate: 5/s
    phases: [{for: 500ms, faults: {target: '*#price', delay: 1ms}, expect: {succeeded: 100%}}]
    """;
      Cli.Result result = drill(file(yaml), "--agent", link);
      assertThat(result.status()).as(result.err()).isZero();
      assertThat(result.err()).contains("(" + shop.app().instanceFile().instance().id() + ")");
    }
  }

  @Test
  void likelyMistakesAreSetRight() {
    assertThat(drill("braker").err()).contains("did you mean 'breaker'");
    assertThat(shop.app().cli("fault", "add", "--error", POINTS + "s", "--for", "1ms").err())
        .contains("did you mean " + POINTS);
    assertThat(shop.app().cli("unset", POINTS).out()).contains("no such live change");
  }
}
