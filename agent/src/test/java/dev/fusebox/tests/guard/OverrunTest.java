package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Retry;
import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.BreakerState;
import dev.fusebox.core.scope.Activity.Resource;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.OutboundRequest;
import dev.fusebox.core.scope.OutboundRequest.Effect;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What becomes of a body that outlasts its deadline: its retry, its result, its slot. */
@ExtendWith(Woven.class)
@SuppressWarnings("FutureReturnValueIgnored")
class OverrunTest {
  static class Service {
    Object kept;

    @Timeout("100ms")
    @Retry
    Object blocking(Callable<?> body) throws Exception {
      return body.call();
    }

    @Timeout("100ms")
    @Retry
    @Bulkhead(value = 5, isolation = Bulkhead.Isolation.THREAD_POOL)
    Object pooled(Callable<?> body) throws Exception {
      return body.call();
    }

    @Timeout("100ms")
    @Retry
    CompletableFuture<Object> later(Callable<?> body) throws Exception {
      return CompletableFuture.completedFuture(body.call());
    }

    @Retry
    Object outer(Callable<?> body) throws Exception {
      return blocking(body);
    }

    @Timeout("100ms")
    CompletableFuture<String> timed(CompletableFuture<String> work) {
      return work;
    }

    @Timeout("100ms")
    @Bulkhead(1)
    CompletableFuture<String> held(CompletableFuture<String> work) {
      return work;
    }

    @Timeout("2s")
    @CircuitBreaker(minCalls = 1)
    Object judged(Callable<?> body) throws Exception {
      return body.call();
    }

    @Timeout("2s")
    @CircuitBreaker(minCalls = 1)
    CompletableFuture<String> judgedLater() {
      return new CompletableFuture<>();
    }

    @CircuitBreaker(minCalls = 1, slowCall = "1s")
    Object brisk(Callable<?> body) throws Exception {
      return body.call();
    }

    @CircuitBreaker(minCalls = 1, openFor = "5s", probes = 1)
    Object probed(Callable<?> body) throws Exception {
      return body.call();
    }
  }

  static class Stream implements AutoCloseable {
    boolean closed;

    @Override
    public void close() {
      closed = true;
    }
  }

  private final Service service = new Service();
  private int runs;

  private void timesOut(String method, Callable<?> body) {
    runs = 0;
    Callable<?> counted =
        () -> {
          runs++;
          return body.call();
        };
    assertThatThrownBy(
            () -> {
              switch (method) {
                case "blocking" -> service.blocking(counted);
                case "pooled" -> service.pooled(counted);
                case "outer" -> service.outer(counted);
                default -> {
                  CompletableFuture<Object> answer = service.later(counted);
                  rig().advance("1m");
                  throw answer.handle((value, failure) -> failure).getNow(null);
                }
              }
            })
        .isInstanceOf(TimedOutException.class);
  }

  private static <T> T late(T result) {
    rig().advance("150ms");
    return result;
  }

  private static boolean send(Effect effect) {
    return Deadline.current()
        .activity()
        .admit(new OutboundRequest("db", () -> effect, () -> "sql"));
  }

  private static Stream opened(Stream stream) {
    Deadline.current().activity().opened(new Resource(stream, stream, null));
    return stream;
  }

  @Test
  void aBodyThatRanToItsEndIsNotRepeated() {
    for (String method : List.of("blocking", "pooled", "later", "outer")) {
      timesOut(method, () -> late("paid"));

      assertThat(runs).as(method).isEqualTo(1);
    }
  }

  @Test
  void aBodyThatWroteAfterItsDeadlineIsNotRepeated() {
    for (String method : List.of("blocking", "pooled", "later", "outer")) {
      timesOut(method, () -> sleepThenSend(Effect.WRITE));

      assertThat(runs).as(method).isEqualTo(1);
    }
  }

  @Test
  void aBodyWhoseWaitWasCutShortIsRepeatedThoughItCleanedUpItsSession() {
    for (String method : List.of("blocking", "pooled", "later")) {
      timesOut(method, () -> sleepThenSend(Effect.READ));

      assertThat(runs).as(method).isEqualTo(3);
    }
  }

  private static Object sleepThenSend(Effect effect) throws InterruptedException {
    try {
      rig().sleep("1h");
      return "";
    } finally {
      assertThat(send(effect)).isTrue();
    }
  }

  @Test
  void aLateResultIsClosedOnlyIfTheCallOpenedItAndKeepsItNowhere() {
    for (String method : List.of("blocking", "pooled", "later")) {
      Stream shared = new Stream();
      Stream own = new Stream();
      Stream kept = new Stream();
      service.kept = kept;

      timesOut(method, () -> late(shared));
      timesOut(method, () -> late(opened(own)));
      timesOut(method, () -> late(opened(kept)));

      assertThat(List.of(shared.closed, own.closed, kept.closed))
          .containsExactly(false, true, false);
    }
  }

  @Test
  void aFutureThatALaterCallAlsoWaitsForIsNotCancelled() {
    CompletableFuture<String> load = new CompletableFuture<>();
    CompletableFuture<String> first = service.timed(load);
    rig().advance("60ms");
    CompletableFuture<String> second = service.timed(load);
    rig().advance("60ms");

    load.complete("loaded");

    assertThat(first).isCompletedExceptionally();
    assertThat(second).isCompletedWithValue("loaded");
  }

  @Test
  void theSlotOfAFutureThatNeverCompletesReturnsOnceAfterTenTimeouts() {
    CompletableFuture<String> lost = new CompletableFuture<>();
    service.held(lost);

    rig().advance("999ms");
    assertThat(rig().target("#held").bulkhead().inUse()).isEqualTo(1);
    rig().advance("1ms");
    assertThat(rig().target("#held").bulkhead().inUse()).isZero();

    service.held(new CompletableFuture<>());
    lost.complete("found");
    assertThat(rig().target("#held").bulkhead().inUse()).isEqualTo(1);
  }

  @Test
  void aResetReturnsTheSlotOfAFutureThatHasTimedOut() {
    service.held(new CompletableFuture<>());
    rig().advance("100ms");

    rig().resetGuards();

    assertThat(rig().target("#held").bulkhead().inUse()).isZero();
    assertThat(rig().pendingAlarms()).isZero();
  }

  private static Object paused() {
    rig().pause("20s");
    return "";
  }

  @Test
  void aDeadlineThatPassedWhileTheJvmStoodStillIsNoVerdict() {
    CompletableFuture<String> answer = service.judgedLater();
    assertThatThrownBy(() -> service.judged(OverrunTest::paused))
        .isInstanceOf(TimedOutException.class);

    assertThat(answer).isCompletedExceptionally();
    assertThat(rig().target("#judged").breaker().calls()).isZero();
    assertThat(rig().target("#judgedLater").breaker().calls()).isZero();
  }

  @Test
  void norIsACallersDeadline() {
    Callable<?> inner =
        () -> {
          paused();
          throw new IOException();
        };

    assertThatThrownBy(() -> service.judged(() -> service.probed(inner)));

    assertThat(rig().target("#probed").breaker().calls()).isZero();
  }

  @Test
  void aPauseMakesNoCallSlow() throws Exception {
    service.brisk(OverrunTest::paused);

    assertThat(rig().target("#brisk").breaker().state()).isEqualTo(BreakerState.CLOSED);
  }

  @Test
  void aPauseFailsNoProbe() throws Exception {
    assertThatThrownBy(
        () ->
            service.probed(
                () -> {
                  throw new IOException();
                }));
    rig().advance("5s");

    service.probed(
        () -> {
          rig().pause("6s");
          return "";
        });

    assertThat(service.probed(() -> "admitted")).isEqualTo("admitted");
  }
}
