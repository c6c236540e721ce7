package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetStats;
import dev.fusebox.edge.Web.Reply;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.OwnAgent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/**
 * Runs one server for a suite, in this JVM. The JVM starts under the agent or, with the Maven
 * profile "attached", gets it only once the server has answered a request.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServerFixture {
  private static final boolean ATTACH = Boolean.getBoolean("attach");

  Instance agent;
  Server server;
  private long uncountedBefore;

  abstract Server start() throws Exception;

  /** The name of the route that serves {@link Owners}. */
  String owners() {
    return "route:GET /owners/{id}";
  }

  @BeforeAll
  void startTheServer() throws Exception {
    Logs.WARNINGS.take();
    server = start();
    if (ATTACH) {
      assertThat(get("/owners/1").body()).isEqualTo("owner 1");
      command("attach", "port=0");
    }
    agent = OwnAgent.connect();
  }

  @BeforeEach
  void forgetEarlierTests() {
    uncountedBefore = uncounted();
    Logs.WARNINGS.take();
  }

  /** A request that was counted only during the next test would upset that test's figures. */
  @AfterEach
  void endTheFaultsAndAwaitEachRequestsCount() {
    agent.stopAll();
    awaitCount(() -> Math.max(0, uncounted() - uncountedBefore), 0);
  }

  private long uncounted() {
    return Web.SENT.get() - agent.targets("route:*").stream().mapToLong(TargetStats::calls).sum();
  }

  @AfterAll
  void stopTheServer() throws Exception {
    try (AutoCloseable unused = server.stop()) {
      assertThat(agent.status().problems()).isEmpty();
      assertThat(agent.status().notHooked()).isEmpty();
      if (ATTACH) {
        command("detach");
        assertThat(get("/owners/1").body()).isEqualTo("owner 1");
      }
    }
  }

  private static void command(String name, String... options) {
    Path home = Path.of(System.getProperty("agent.home"));
    String pid = Long.toString(ProcessHandle.current().pid());
    Cli.Result result = Cli.finish(Cli.command(home, name, pid).args(options));
    assertThat(result.status()).as(result.err()).isZero();
  }

  void set(String target, String... settings) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String setting : settings) {
      values.put(
          setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
    }
    agent.set(new SettingsChange(target, values, null, null));
  }

  @AfterEach
  void takeTheGuardsOff() {
    agent.liveSettings().stream()
        .map(Setting::target)
        .distinct()
        .forEach(target -> agent.unset(target, List.of(), Setting.Layer.LASTING));
  }

  Reply get(String path, String... headers) throws Exception {
    return Web.send("GET", server.port(), path, headers);
  }

  static void assertRefused(Reply reply, int status, String outcome, String retryAfter) {
    assertThat(reply).isEqualTo(new Reply(status, outcome, retryAfter, reply.body()));
    assertThat(reply.body()).doesNotContain("secret");
  }

  /** How far a figure of a target has risen since this call. Other servers share the targets. */
  LongSupplier rise(String target, ToLongFunction<TargetStats> figure) {
    LongSupplier total =
        () ->
            agent.targets().stream()
                .filter(each -> each.name().equals(target))
                .mapToLong(figure)
                .sum();
    long before = total.getAsLong();
    return () -> total.getAsLong() - before;
  }

  LongSupplier rise(String target, Outcome outcome) {
    return rise(target, stats -> stats.outcomes().get(outcome));
  }

  /** A request is counted just after its answer has been sent. */
  static void awaitCount(LongSupplier count, long expected) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Child.PATIENCE)
        .untilAsserted(() -> assertThat(count.getAsLong()).isEqualTo(expected));
  }
}
