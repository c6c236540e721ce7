package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.Key;
import dev.fusebox.Retry;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Event;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.core.gate.CallSource;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Mono;

/** A breaker for each key, and an open time that grows. */
@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedVariable", "try"})
class BreakerKeysTest {
  static class Service {
    int runs;

    private String answer(boolean well) {
      runs++;
      if (!well) {
        throw new IllegalStateException("down");
      }
      return "ok";
    }

    @CircuitBreaker(per = "host", maxKeys = 4, window = "2", openFor = "10s", probes = 1)
    String fetch(@Key("host") String host, boolean well) {
      return answer(well);
    }

    @CircuitBreaker(per = "host", window = "2")
    Mono<String> lazy(@Key("host") String host, boolean well) {
      return Mono.fromSupplier(() -> answer(well));
    }

    @CircuitBreaker(per = "host", window = "2")
    CompletableFuture<String> future(@Key("host") String host, boolean well) {
      return CompletableFuture.supplyAsync(() -> answer(well), Runnable::run);
    }

    @Retry(attempts = 5, backoff = "1s")
    @CircuitBreaker(per = "host", window = "2")
    String retried(@Key("host") String host) {
      return answer(false);
    }

    @CircuitBreaker(window = "1", openFor = "10s", maxOpenFor = "35s", probes = 1)
    String growing(boolean well) {
      return answer(well);
    }

    @CircuitBreaker(openFor = "10s", maxOpenFor = "5s")
    void shrinking() {}

    @CircuitBreaker(per = "host", window = "1000000")
    void huge(@Key("host") String host) {}
  }

  private final Service service = new Service();

  private void open(String host) {
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> service.fetch(host, false)).hasMessage("down");
    }
  }

  private boolean refuses(String host) {
    return catchThrowable(() -> service.fetch(host, true)) instanceof CircuitOpenException;
  }

  private static BreakerStats stats(String method) {
    return rig().target(method).breaker();
  }

  @Test
  void eachKeyOpensAndClosesByItself() {
    open("secret-a");
    open(null);

    assertThat(Stream.of("secret-a", null, "b").map(this::refuses))
        .containsExactly(true, true, false);
    assertThatThrownBy(() -> service.fetch("secret-a", true))
        .hasMessageEndingWith("open for this host");
    assertThat(stats("#fetch").state()).isEqualTo(BreakerState.OPEN);
    assertThat(stats("#fetch").keys()).isEqualTo(new BreakerStats.Keys("host", 3, 2, 0));

    rig().advance("10s");
    assertThat(refuses("secret-a")).isFalse();
    assertThat(stats("#fetch").keys().notClosed()).isOne();
    assertThat(refuses(null)).isFalse();
    assertThat(rig().eventTypes())
        .filteredOn(type -> type != Event.Type.PROBLEM)
        .containsExactly(
            Event.Type.BREAKER_OPENED, Event.Type.BREAKER_HALF_OPENED, Event.Type.BREAKER_CLOSED);
  }

  @Test
  void asynchronousCallsHaveKeysToo() {
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> service.lazy("a", false).block()).hasMessage("down");
      assertThat(service.future("a", false)).isCompletedExceptionally();
    }
    assertThatThrownBy(() -> service.lazy("a", true).block())
        .isInstanceOf(CircuitOpenException.class);
    assertThatThrownBy(() -> service.future("a", true).join())
        .hasCauseInstanceOf(CircuitOpenException.class);
    assertThat(service.lazy("b", true).block()).isEqualTo("ok");
    assertThat(service.future("b", true)).isCompletedWithValue("ok");
  }

  @Test
  void aFloodOfKeysNeitherOutgrowsTheTableNorClosesAnOpenBreaker() {
    open("down");
    for (int i = 0; i < 1000; i++) {
      assertThat(refuses("host" + i)).isFalse();
    }
    assertThat(refuses("down")).isTrue();
    assertThat(stats("#fetch").keys().count()).isLessThanOrEqualTo(4);
    assertThat(stats("#fetch").keys().overflowed()).isZero();
  }

  @Test
  void keysShareBreakersOnlyWhenAllAreOpenAndIdleOnesAreForgotten() {
    Stream.of("a", "b", "c", "d", "e").forEach(this::open);
    assertThat(refuses("e")).isTrue();
    assertThat(stats("#fetch").keys()).isEqualTo(new BreakerStats.Keys("host", 4, 5, 3));

    rig().advance("11m");
    assertThat(stats("#fetch").state()).isEqualTo(BreakerState.CLOSED);
    assertThat(stats("#fetch").keys().count()).isZero();
  }

  @Test
  void aRetryStopsOnlyForItsOwnKeysBreaker() {
    assertThatThrownBy(() -> service.retried("a")).hasMessage("down");
    assertThat(rig().elapsedMillis()).isLessThanOrEqualTo(1_250);
    assertThatThrownBy(() -> service.retried("b")).hasMessage("down");
    assertThat(service.runs).isEqualTo(4);
  }

  @Test
  void aLiveChangeKeepsTheKeysUnlessItTakesThemAway() {
    open("a");
    rig().set("*#fetch", "circuitBreaker.openFor", "1h");
    rig().advance("20m");
    assertThat(refuses("a")).isTrue();

    rig().set("*#fetch", "circuitBreaker.per", "");
    assertThat(stats("#fetch").keys()).isNull();
    open("b");
    assertThat(refuses("c")).isTrue();

    rig().set("*#fetch", "circuitBreaker.per", "arg0");
    assertThat(refuses("c")).isFalse();
    open("d");
    rig().resetGuards();
    assertThat(refuses("d")).isFalse();
  }

  @Test
  void aTesterOpensOnlyTheirOwnKeyAndObeysEverybodys() {
    open("down");
    rig().faults.add(FaultSpec.on("*#fetch").naturalError().whenHeader("X-Tester=ann").build());
    try (Scope serving = new InboundRequest(name -> "ann").context().enter()) {
      assertThat(refuses("down")).isTrue();
      assertThat(Stream.of("a", "a", "a", "b").map(this::refuses))
          .containsExactly(false, false, true, false);
    }
    assertThat(refuses("a")).isFalse();
    assertThat(rig().testersTarget("#fetch").breaker().keys())
        .isEqualTo(new BreakerStats.Keys("host", 2, 1, 0));
  }

  @Test
  void aRouteHasABreakerForEachValueOfAHeader() throws IOException {
    rig().load("targets: {'route:GET /a': {circuitBreaker: {window: 1, per: header.X-Tenant}}}");
    GateCall failing = request("one");
    assertThat(failing.admit()).isTrue();
    failing.answered(500, false);

    assertThat(Stream.of("one", "two").map(tenant -> request(tenant).admit()))
        .containsExactly(false, true);
  }

  private static GateCall request(String tenant) {
    CallSource source =
        new CallSource() {
          @Override
          public String header(String name) {
            return tenant;
          }
        };
    return rig().gate("route:GET /a").begin(source, true);
  }

  @Test
  void theOpenTimeDoublesUpToItsLimitAndStartsAgainOnceClosed() {
    for (int round = 0; round < 2; round++) {
      for (long seconds : new long[] {10, 20, 35, 35}) {
        assertThatThrownBy(() -> service.growing(false)).hasMessage("down");
        assertThat(stats("#growing").nextOpenForMillis())
            .isEqualTo(Math.min(35, 2 * seconds) * 1000);
        rig().advance(seconds - 1 + "s");
        assertThatThrownBy(() -> service.growing(true))
            .isInstanceOfSatisfying(
                CircuitOpenException.class, open -> assertThat(open.retryAfter()).hasSeconds(1));
        rig().advance("1s");
      }
      assertThat(service.growing(true)).isEqualTo("ok");
    }
  }

  @Test
  void aFuturesOpenTimeGrowsOnceThatIsSetLive() {
    Runnable fail = () -> assertThat(service.future("a", false)).isCompletedExceptionally();
    fail.run();
    rig().set("*Service#future", "circuitBreaker.openFor", "10s");
    rig().set("*Service#future", "circuitBreaker.maxOpenFor", "1m");
    fail.run();
    rig().advance("10s");
    fail.run();
    rig().advance("19s");
    assertThatThrownBy(() -> service.future("a", true).join())
        .hasCauseInstanceOf(CircuitOpenException.class);
    rig().advance("1s");
    assertThat(service.future("a", true)).isCompletedWithValue("ok");
  }

  @Test
  void valuesThatDoNotFitTogetherAreUnusable() {
    assertThatThrownBy(service::shrinking)
        .hasMessageContaining("maxOpenFor: it is shorter than openFor");
    assertThatThrownBy(() -> service.huge("a")).hasMessageContaining("lower maxKeys or window");
  }
}
