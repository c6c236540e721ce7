package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetStats;
import dev.fusebox.edge.Web.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** Guards on routes, on every server. */
abstract class GuardSuite extends RouteSuite {
  static final Reply FIXED = new Reply(200, "degraded", "", "[]");
  static final String[] FALLBACK = {"fallback.status=200", "fallback.body=[]"};

  /** Puts guards on the route of {@link Owners}, once it has a row. */
  private void guard(String... settings) throws Exception {
    LongSupplier calls = rise(owners(), TargetStats::calls);
    assertThat(get("/owners/1").status()).isEqualTo(200);
    awaitCount(calls, 1);
    set(owners(), settings);
  }

  private List<Integer> statuses(String path, int times, String... headers) throws Exception {
    Integer[] statuses = new Integer[times];
    for (int i = 0; i < times; i++) {
      statuses[i] = get(path, headers).status();
    }
    return List.of(statuses);
  }

  @Test
  void aLimitRefusesBeforeAnyHandlerCodeAndLogsNothing() throws Exception {
    guard("rateLimited.value=1/h", "rateLimited.per=header.X-Api-Key");
    LongSupplier limited = rise(owners(), Outcome.LIMITED);
    assertThat(get("/owners/1", "X-Api-Key", "a").status()).isEqualTo(200);
    int runs = Owners.RUNS.get();

    Reply refused = get("/owners/2", "x-api-key", "a");

    assertThat(refused)
        .isEqualTo(new Reply(429, "limited", refused.retryAfter(), "Too Many Requests"));
    assertThat(Integer.parseInt(refused.retryAfter())).isBetween(3_000, 3_600);
    assertThat(Owners.RUNS).hasValue(runs);
    assertThat(get("/owners/2", "X-Api-Key", "b").status()).isEqualTo(200);
    assertThat(get("/plain", "X-Api-Key", "a").status()).isEqualTo(200);
    awaitCount(limited, 1);
    assertThat(Logs.WARNINGS.take()).isEmpty();
  }

  @Test
  void aLimitForEachAddressReadsNoForwardingHeader() throws Exception {
    guard("rateLimited.value=1/h", "rateLimited.per=ip");

    assertThat(get("/owners/1", "X-Forwarded-For", "192.0.2.1").status()).isEqualTo(200);
    assertThat(get("/owners/1", "X-Forwarded-For", "192.0.2.2").status()).isEqualTo(429);

    assertThat(agent.status().problems()).hasSize(reportsThePeer() ? 0 : 1);
  }

  boolean reportsThePeer() {
    return true;
  }

  @Test
  void anotherSpellingOfThePathMeetsTheSameLimit() throws Exception {
    guard("rateLimited.value=1/h");
    assertThat(get("/owners/1").status()).isEqualTo(200);

    assertThat(get("/%6fwners/1").status()).isIn(404, 429);
  }

  @Test
  void aLimitForEachPathVariableNeedsATemplate() throws Exception {
    if (!owners().contains("{id}")) {
      assertThatThrownBy(() -> guard("rateLimited.value=1/h", "rateLimited.per=path.id"))
          .hasMessageContaining("no path variable");
      return;
    }
    guard("rateLimited.value=1/h", "rateLimited.per=path.id");

    assertThat(statuses("/owners/1", 2)).containsExactly(200, 429);
    assertThat(statuses("/owners/2", 2)).containsExactly(200, 429);
  }

  @Test
  void aBulkheadHoldsItsSlotUntilTheAnswerAndQueuesTheNext() throws Exception {
    guard("bulkhead.value=1", "bulkhead.queue=1");
    LongSupplier ok = rise(owners(), Outcome.OK);
    agent.addFault(FaultSpec.on(owners()).delay(Duration.ofMinutes(4)).build());

    CompletableFuture<Reply> first = Web.sendLater("GET", server.port(), "/owners/1");
    awaitCount(() -> agent.faults().get(0).hits(), 1);
    CompletableFuture<Reply> second = Web.sendLater("GET", server.port(), "/owners/2");
    awaitCount(() -> stats().bulkhead().waiting(), 1);
    assertRefused(get("/owners/3"), 503, "full", "1");
    agent.stopAll();

    assertThat(List.of(first.get().body(), second.get().body()))
        .containsExactly("owner 1", "owner 2");
    awaitCount(ok, 2);
    awaitCount(() -> stats().bulkhead().inUse(), 0);
  }

  private TargetStats stats() {
    return agent.targets().stream()
        .filter(target -> target.name().equals(owners()))
        .findAny()
        .orElseThrow();
  }

  @Test
  void aBreakerOpensOn5xxAndNeverOn4xx() throws Exception {
    guard(
        "circuitBreaker.window=2",
        "circuitBreaker.minCalls=2",
        "circuitBreaker.failureRate=100",
        "circuitBreaker.openFor=1h");
    LongSupplier calls = rise(owners(), TargetStats::calls);

    assertThat(statuses("/owners/" + Owners.MISSING, 3)).containsOnly(404);
    awaitCount(calls, 3);
    assertThat(statuses("/owners/" + Owners.BROKEN, 2)).containsOnly(500);
    awaitCount(calls, 5);

    Reply refused = get("/owners/1");
    assertRefused(refused, 503, "open", refused.retryAfter());
    assertThat(Integer.parseInt(refused.retryAfter())).isBetween(3_000, 3_600);
  }

  @Test
  void aTimeoutCutsAnInjectedDelayShortAndTheHandlerNeverRuns() throws Exception {
    guard("timeout.value=20ms");
    LongSupplier timedOut = rise(owners(), Outcome.TIMED_OUT);
    int runs = Owners.RUNS.get();
    agent.addFault(FaultSpec.on(owners()).hang(true).build());

    assertThat(get("/owners/1")).isEqualTo(new Reply(504, "timedOut", "", "Gateway Timeout"));

    assertThat(Owners.RUNS).hasValue(runs);
    awaitCount(timedOut, 1);
    assertThat(Logs.WARNINGS.take()).isEmpty();
  }

  /** Whether the server gives a handler a thread that it may block. */
  boolean blocks() {
    return true;
  }

  @Test
  void aTimeoutStopsTheHandlersThreadWhateverItThenAnswers() throws Exception {
    assumeTrue(blocks());
    guard("timeout.value=20ms");
    LongSupplier timedOut = rise(owners(), Outcome.TIMED_OUT);

    assertRefused(get("/owners/" + Owners.STUCK), 504, "timedOut", "");
    assertRefused(get("/owners/" + Owners.STUCK_THEN_BROKEN), 504, "timedOut", "");

    assertThat(get("/owners/" + Owners.STUCK_THEN_MISSING).status()).isEqualTo(404);

    awaitCount(timedOut, 2);
    assertThat(Logs.WARNINGS.take()).isEmpty();
    set(owners(), "timeout.value=1m");
    assertThat(statuses("/owners/1", 5)).containsOnly(200);
  }

  @Test
  void aFixedAnswerStandsInForA5xxAndNeverForA4xx() throws Exception {
    guard(FALLBACK);
    LongSupplier failed = rise(owners(), Outcome.FAILED);
    LongSupplier fallbacks = rise(owners(), TargetStats::fallbacks);

    assertThat(get("/owners/" + Owners.BROKEN)).isEqualTo(FIXED);
    assertThat(get("/owners/" + Owners.UNAVAILABLE)).isEqualTo(FIXED);
    assertThat(get("/owners/" + Owners.MISSING)).isEqualTo(new Reply(404, "", "", "owner 404"));
    assertThat(get("/owners/1")).isEqualTo(new Reply(200, "", "", "owner 1"));
    agent.addFault(FaultSpec.on(owners()).status(502).build());
    assertThat(get("/owners/1")).isEqualTo(FIXED);

    awaitCount(failed, 3);
    awaitCount(fallbacks, 3);
    assertThat(Logs.WARNINGS.take()).isEmpty();
  }

  @Test
  void aFixedAnswerStandsInForARefusalAndATimeout() throws Exception {
    guard(FALLBACK);
    set(owners(), "rateLimited.value=1/h", "timeout.value=20ms");
    LongSupplier timedOut = rise(owners(), Outcome.TIMED_OUT);
    LongSupplier limited = rise(owners(), Outcome.LIMITED);
    agent.addFault(FaultSpec.on(owners()).hang(true).build());

    assertThat(get("/owners/1")).isEqualTo(FIXED);
    assertThat(get("/owners/1")).isEqualTo(FIXED);

    awaitCount(timedOut, 1);
    awaitCount(limited, 1);
  }

  @Test
  void aScanOfGuardedRoutesAddsNoRow() throws Exception {
    List<String> before = routes();
    set("route:*", "rateLimited.value=1/h");

    for (char letter = 'a'; letter <= 'e'; letter++) {
      assertThat(get("/nothing/" + letter).status()).isIn(404, 429);
    }

    assertThat(routes()).isEqualTo(before);
  }
}
