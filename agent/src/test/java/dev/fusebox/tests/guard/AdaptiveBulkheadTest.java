package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Bulkhead;
import dev.fusebox.Key;
import dev.fusebox.Priority;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.LimitReason;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.gate.CallSource;
import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Mono;

/** Adaptive bulkheads on woven methods and on gates, before four workers that take 20 ms a call. */
@ExtendWith(Woven.class)
@SuppressWarnings({"FutureReturnValueIgnored", "try"})
class AdaptiveBulkheadTest {
  static class Service {
    @Bulkhead(value = 200, adaptive = true)
    void blocking() {
      rig().advance("20ms");
    }

    @Bulkhead(value = 200, adaptive = true)
    CompletableFuture<String> future() {
      return Workers.submit();
    }

    @Bulkhead(value = 200, adaptive = true)
    Mono<String> mono() {
      return Mono.fromFuture(Workers::submit);
    }

    @Bulkhead(value = 200, adaptive = true, queue = 10)
    CompletableFuture<String> queued() {
      return Workers.submit();
    }

    @Bulkhead(200)
    CompletableFuture<String> fixed() {
      return Workers.submit();
    }

    @Bulkhead(value = 200, adaptive = true)
    @Timeout("10ms")
    void late() {
      rig().advance("20ms");
    }

    @Bulkhead(value = 200, adaptive = true, name = "db")
    @Priority(Priority.Level.CRITICAL)
    CompletableFuture<String> pay() {
      return Workers.submit();
    }

    @Bulkhead(value = 200, adaptive = true, name = "db")
    CompletableFuture<String> browse() {
      return Workers.submit();
    }
  }

  static class PerTenant {
    @Bulkhead(value = 200, adaptive = true, per = "tenant")
    void call(@Key("tenant") String tenant) {}
  }

  static final class Workers {
    private static final long[] FREE_AT = new long[4];
    private static int next;

    private Workers() {}

    static CompletableFuture<String> submit() {
      int worker = next++ % FREE_AT.length;
      FREE_AT[worker] = Math.max(FREE_AT[worker], rig().elapsedMillis()) + 20;
      CompletableFuture<String> done = new CompletableFuture<>();
      rig().after(FREE_AT[worker] - rig().elapsedMillis() + "ms", () -> done.complete("ok"));
      return done;
    }
  }

  private final Service service = new Service();

  /** A second at half the capacity, and then two at two and a half times it. */
  private static void overload(Runnable call) {
    offer(100, "10ms", call);
    offer(1_000, "2ms", call);
  }

  private static void offer(int calls, String gap, Runnable call) {
    for (int i = 0; i < calls; i++) {
      call.run();
      rig().advance(gap);
    }
  }

  private static BulkheadStats bulkhead(String target) {
    return rig().target(target).bulkhead();
  }

  private static void assertHeldNearFourWorkers(String target) {
    BulkheadStats bulkhead = bulkhead(target);
    assertThat(bulkhead.size()).isBetween(3, 8);
    assertThat(bulkhead.adaptive().ceiling()).isEqualTo(200);
    assertThat(bulkhead.adaptive().baseline()).isBetween(19.0, 23.0);
    assertThat(bulkhead.adaptive().moves())
        .anyMatch(move -> move.reason() == LimitReason.LATENCY_HIGH && move.to() < move.from());
    assertThat(rig().target(target).outcomes().ok()).isGreaterThan(100 + 360);
  }

  @Test
  void aBlockingMethodStartsAtTheCeilingAndLearnsItsBaseline() {
    service.blocking();
    assertThat(bulkhead("#blocking").size()).isEqualTo(200);

    offer(100, "1ms", service::blocking);

    assertThat(bulkhead("#blocking").size()).isEqualTo(20);
    assertThat(bulkhead("#blocking").adaptive().baseline()).isBetween(19.9, 20.1);
  }

  @Test
  void aFutureIsTimedUntilItCompletes() {
    overload(service::future);

    assertHeldNearFourWorkers("#future");
  }

  @Test
  void aPublisherIsTimedUntilItCompletes() {
    overload(() -> service.mono().onErrorComplete().subscribe());

    assertHeldNearFourWorkers("#mono");
  }

  @Test
  void theWaitForASlotIsNoPartOfTheLatency() {
    overload(service::queued);

    assertHeldNearFourWorkers("#queued");
    assertThat(bulkhead("#queued").waiting()).isPositive();
  }

  @Test
  void aRouteAndADependencyTakeItFromTheFile() throws IOException {
    rig()
        .load(
            """
            targets:
              route:GET /a: {bulkhead: {value: 200, adaptive: true}}
              http:b/*: {bulkhead: {value: 200, adaptive: true}}
            """);

    for (String target : new String[] {"route:GET /a", "http:b/c"}) {
      overload(
          () -> {
            GateCall call = rig().gate(target).begin(CallSource.NONE, false);
            if (call.admitLater().join()) {
              Workers.submit().thenRun(() -> call.answered(200, false));
            }
          });
      assertThat(bulkhead(target).size()).as(target).isBetween(3, 8);
      rig().advance("1s");
    }
  }

  @Test
  void theWaitForAPoolsConnectionIsPartOfADatabasesLatency() throws IOException {
    rig().load("targets: {'jdbc:*': {bulkhead: {value: 200, adaptive: true}}}");
    Gate gate = rig().gate("jdbc:h2/shop");

    overload(
        () -> {
          GateCall loan = gate.begin(CallSource.NONE, false);
          if (loan.admit()) {
            Slot slot = loan.takeSlot();
            loan.cancelled();
            GateCall borrowing = gate.beginAdmitted();
            borrowing.admit();
            Workers.submit().thenRun(borrowing::connected).thenRun(slot::release);
          }
        });

    assertThat(bulkhead("jdbc:h2/shop").size()).isBetween(3, 8);
  }

  @Test
  void itIsTurnedOnAndOffLiveAndKeepsWhatItLearntWhenTheCeilingChanges() {
    service.fixed();
    rig().set("*#fixed", "bulkhead.adaptive", "true");
    overload(service::fixed);
    assertHeldNearFourWorkers("#fixed");

    rig().set("*#fixed", "bulkhead.value", "300");
    assertThat(bulkhead("#fixed").size()).isLessThan(9);
    rig().set("*#fixed", "bulkhead.value", "2");
    assertThat(bulkhead("#fixed").size()).isEqualTo(2);

    rig().set("*#fixed", "bulkhead.value", "300");
    rig().set("*#fixed", "bulkhead.adaptive", "false");
    rig().advance("1s");
    assertThat(bulkhead("#fixed")).isEqualTo(new BulkheadStats(300, 0, 0));
  }

  @Test
  void timeoutsLowerItAndAResetRestoresIt() {
    offer(20, "1ms", () -> assertThatThrownBy(service::late).hasMessageContaining("timed out"));
    assertThat(bulkhead("#late").size()).isEqualTo(1);
    assertThat(bulkhead("#late").adaptive().reason()).isEqualTo(LimitReason.TIMEOUTS);

    rig().resetGuards();
    assertThat(bulkhead("#late").size()).isEqualTo(200);
  }

  @Test
  void criticalCallsPassWhileOthersAreShed() {
    offer(100, "10ms", service::pay);
    offer(
        200,
        "2ms",
        () -> {
          offer(4, "2ms", service::browse);
          service.pay();
        });

    assertThat(rig().target("#pay").outcomes().refused()).isLessThanOrEqualTo(2);
    assertThat(rig().target("#browse").outcomes().refused()).isGreaterThan(400);
  }

  @Test
  void aTestersInjectedQueueMovesOnlyTheTestersLimit() {
    FaultSpec slow =
        FaultSpec.on("*#future")
            .delay(Duration.ofMillis(20))
            .capacity(1)
            .whenHeader("X-T=a")
            .build();
    rig().faults.add(slow);
    offer(100, "10ms", service::future);

    InboundRequest request = new InboundRequest(name -> name.equalsIgnoreCase("X-T") ? "a" : null);
    try (Scope serving = request.context().enter()) {
      offer(100, "40ms", service::future);
      offer(500, "10ms", service::future);
    }

    assertThat(rig().testersTarget("#future").bulkhead().size()).isLessThan(10);
    assertThat(bulkhead("#future").size()).isEqualTo(20);
  }

  @Test
  void itCannotGoWithKeys() {
    assertThatThrownBy(() -> new PerTenant().call("a"))
        .hasMessageContaining("leave out per, or adaptive");
  }
}
