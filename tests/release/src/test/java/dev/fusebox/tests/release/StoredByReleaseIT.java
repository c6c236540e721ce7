package dev.fusebox.tests.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Json;
import dev.fusebox.control.Setting;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.RedisServer;
import dev.fusebox.lab.drill.file.DrillFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A program, files, reports and Redis keys of release 0.1.0 work with the current jar. */
class StoredByReleaseIT {
  private static final Path STORED = Build.file("tests/release/src/test/stored/0.1.0");

  /** Stores a value as if it had just been written: its times, in microseconds, move on to now. */
  private static final String RESTORE =
      """
      local state = cmsgpack.unpack(
        (ARGV[1]:gsub('..', function(hex) return string.char(tonumber(hex, 16)) end)))
      local time = redis.call('TIME')
      local age = time[1] * 1000000 + time[2] - state[2]
      state[2] = state[2] + age
      for slice = 6, #state, 2 do state[slice] = state[slice] + age end
      return redis.call('SET', KEYS[1], cmsgpack.pack(state))
      """;

  private static RedisServer redis;
  private static App ledger;
  private static String url;

  @BeforeAll
  static void start() throws IOException {
    redis = RedisServer.start();
    for (String line : Files.readAllLines(STORED.resolve("redis-keys.txt"))) {
      String[] keyAndValue = line.split(" ", 2);
      assertThat(redis.cli("EVAL", RESTORE, "1", keyAndValue[0], keyAndValue[1])).isEqualTo("OK");
    }
    // The deadline is generous, so that Redis decides even on a busy machine.
    ledger = ledger("config.yaml").option("redis", redis.url() + "?deadline=10s").start();
    url = ledger.awaitOutput("Listening on (\\S+)").group(1);
  }

  @AfterAll
  static void stop() {
    ledger.close();
    redis.close();
  }

  private static Jvm ledger(String config) {
    return Jvm.ofJar(STORED.resolve("ledger.jar")).option("config", stored(config));
  }

  private static String stored(String name) {
    return STORED.resolve(name).toString();
  }

  private static List<String> get(String... paths) throws IOException {
    List<String> answers = new ArrayList<>();
    for (String path : paths) {
      try (InputStream body = URI.create(url + "/" + path).toURL().openStream()) {
        answers.add(new String(body.readAllBytes(), UTF_8));
      }
    }
    return answers;
  }

  @Test
  void theProgramIsGuardedWithItsOwnCopyOfTheAnnotations() throws IOException {
    assertThat(get("flaky", "slow", "extra", "rate"))
        .containsExactly("attempt 3", "TimedOutException", "extra", "1.25");

    ledger.instance().addFault(FaultSpec.on("Ledger#rate").naturalError().first(1).build());
    ledger.instance().addFault(FaultSpec.on("Ledger#balance").naturalError().first(1).build());

    assertThat(get("rate", "balance")).containsExactly("1.25", "unknown, degraded");
    assertThat(ledger.target("#rate").stale()).isEqualTo(1);
    assertThat(ledger.instance().status().problems()).isEmpty();
  }

  @Test
  void theConfigFileGuardsAMethodThatHasNoAnnotations() throws IOException {
    assertThat(get("mail/ann", "mail/ann", "mail/bob"))
        .containsExactly("sent", "RateLimitedException", "sent");
  }

  @Test
  void anExportIsAConfigFile() {
    try (App restarted = ledger("export.yaml").option("redis", redis.url()).start()) {
      restarted.awaitOutput("Listening on");

      assertThat(restarted.instance().settings("Ledger#mail"))
          .filteredOn(setting -> setting.key().equals("bulkhead.value"))
          .extracting(Setting::value)
          .containsExactly("4");
    }
  }

  @Test
  void sharedLimitsGoOnFromWhatWasSpent() throws IOException {
    ledger.awaitOutput("shared limits are decided by");
    String refused = "RateLimitedException";

    assertThat(get("bucket", "bucket")).containsExactly("admitted", refused);
    assertThat(get("sliding/ann", "sliding/bob", "sliding/bob"))
        .containsExactly(refused, "admitted", refused);
    assertThat(get("fixed/3", "fixed/2")).containsExactly(refused, "admitted");
  }

  @Test
  void theDrillPassesAndIsComparedWithItsReport() {
    Cli.Result result =
        Cli.finish(
            Cli.command(
                    ledger.home(),
                    "drill",
                    stored("drill.yaml"),
                    "--compare",
                    stored("drill-report.json"))
                .env("LEDGER_URL", url));

    assertThat(result.status()).as(result.toString()).isZero();
    assertThat(result.out()).contains("3 of 3 criteria held", "2027-01-05");
  }

  @Test
  void theShippedDrillsOpen() throws IOException {
    try (Stream<Path> drills = Files.list(STORED.resolve("drills"))) {
      assertThat(drills.map(file -> DrillFile.read(file, Map.of()).kind()))
          .hasSize(10)
          .containsOnly("file");
    }
  }

  @Test
  void thePlanGivesTheSameReport() throws IOException {
    String now = Cli.run("plan", stored("plan.yaml"), "--json").out();

    assertThat(Json.read(now, JsonNode.class))
        .isEqualTo(Json.read(Files.readString(STORED.resolve("plan-report.json")), JsonNode.class));
  }

  @Test
  void aKneeReportGivesAPlanItsSafeRate() {
    String report =
        Cli.run("plan", stored("plan.yaml"), "--knee", stored("knee-report.json"), "--json").out();

    assertThat(Json.read(report, JsonNode.class).at("/normal/capacity").asInt()).isEqualTo(12 * 40);
  }
}
