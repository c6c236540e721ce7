package dev.fusebox.tests.async;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Retry;
import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.OtherThread;
import dev.fusebox.agent.engine.Rig;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Futures and publishers that complete, are cancelled and time out, each on its own thread. */
@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "FutureReturnValueIgnored"})
class AcrossThreadsTest {
  static class Service {
    final List<Thread> ranOn = new CopyOnWriteArrayList<>();

    @CircuitBreaker(window = "10000", minCalls = 10_000)
    @Timeout("100ms")
    @Bulkhead(1)
    CompletableFuture<String> future(CompletableFuture<String> work) {
      return work;
    }

    @CircuitBreaker(window = "10000", minCalls = 10_000)
    @Timeout("100ms")
    @Bulkhead(1)
    Mono<String> mono(Mono<String> work) {
      return work;
    }

    @CircuitBreaker(window = "10000", minCalls = 10_000)
    @Timeout("100ms")
    @Bulkhead(1)
    Flux<String> flux(Flux<String> work) {
      return work;
    }

    @Bulkhead(value = 1, queue = 1)
    CompletableFuture<String> queued(CompletableFuture<String> work) {
      ranOn.add(Thread.currentThread());
      return work;
    }

    @Retry(attempts = 2)
    @Fallback("spare")
    CompletableFuture<String> sturdy(Supplier<CompletableFuture<String>> work) {
      ranOn.add(Thread.currentThread());
      return work.get();
    }

    CompletableFuture<String> spare() {
      ranOn.add(Thread.currentThread());
      return CompletableFuture.completedFuture("spare");
    }
  }

  private enum Ending {
    COMPLETE,
    FAIL,
    CANCEL,
    TIME_OUT
  }

  /** A call under way, the ways to end it, and what its caller has heard. */
  private record Pending(Runnable complete, Runnable fail, Runnable cancel, List<Object> heard) {
    void end(Ending ending) {
      switch (ending) {
        case COMPLETE -> OtherThread.run(complete);
        case FAIL -> OtherThread.run(fail);
        case CANCEL -> OtherThread.run(cancel);
        case TIME_OUT -> rig().advance("100ms");
      }
    }
  }

  private final Service service = new Service();

  private Pending future() {
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<String> answer = service.future(work);
    List<Object> heard = new CopyOnWriteArrayList<>();
    answer.whenComplete(
        (value, failure) -> {
          if (!(failure instanceof CancellationException)) {
            heard.add(failure == null ? value : failure.getClass());
          }
        });
    return new Pending(
        () -> work.complete("done"),
        () -> work.completeExceptionally(new IOException()),
        () -> answer.cancel(true),
        heard);
  }

  private Pending mono() {
    Sinks.One<String> work = Sinks.one();
    return subscribe(work, service.mono(work.asMono()).flux());
  }

  private Pending flux() {
    Sinks.One<String> work = Sinks.one();
    return subscribe(work, service.flux(work.asMono().flux()));
  }

  private static Pending subscribe(Sinks.One<String> work, Flux<String> answer) {
    List<Object> heard = new CopyOnWriteArrayList<>();
    Disposable subscription =
        answer.subscribe(heard::add, failure -> heard.add(failure.getClass()));
    return new Pending(
        () -> work.tryEmitValue("done"),
        () -> work.tryEmitError(new IOException()),
        subscription::dispose,
        heard);
  }

  @Test
  void theFirstEndingOfAFutureDecides() {
    endInEveryOrder("#future", this::future);
  }

  @Test
  void theFirstEndingOfAMonoDecides() {
    endInEveryOrder("#mono", this::mono);
  }

  @Test
  void theFirstEndingOfAFluxDecides() {
    endInEveryOrder("#flux", this::flux);
  }

  private static void endInEveryOrder(String method, Supplier<Pending> start) {
    for (Ending first : Ending.values()) {
      for (Ending second : Ending.values()) {
        Pending call = start.get();
        TargetStats before = rig().target(method);

        call.end(first);
        call.end(second);
        call.end(Ending.COMPLETE);

        TargetStats after = rig().target(method);
        String order = first + ", then " + second;
        assertThat(call.heard()).as(order).isEqualTo(heardAfter(first));
        assertThat(count(after, first) - count(before, first)).as(order).isEqualTo(1);
        assertThat(after.calls() - before.calls()).as(order).isEqualTo(1);
        assertThat(after.breaker().calls() - before.breaker().calls())
            .as(order)
            .isEqualTo(first == Ending.CANCEL ? 0 : 1);
        assertThat(after.bulkhead().inUse()).as(order).isZero();
      }
    }
  }

  private static List<Object> heardAfter(Ending ending) {
    return switch (ending) {
      case COMPLETE -> List.of("done");
      case FAIL -> List.of(IOException.class);
      case CANCEL -> List.of();
      case TIME_OUT -> List.of(TimedOutException.class);
    };
  }

  private static long count(TargetStats target, Ending ending) {
    Outcomes outcomes = target.outcomes();
    return switch (ending) {
      case COMPLETE -> outcomes.ok();
      case FAIL -> outcomes.failed();
      case CANCEL -> outcomes.cancelled();
      case TIME_OUT -> outcomes.timedOut();
    };
  }

  @Test
  void endingsThatRaceCountOnceAndLeakNoSlot() throws Exception {
    race("#future", this::future);
    race("#mono", this::mono);
    race("#flux", this::flux);
  }

  /** Any of the three may win, so this asserts only what holds whichever does. */
  private static void race(String method, Supplier<Pending> start) throws Exception {
    for (int round = 1; round <= 100; round++) {
      Pending call = start.get();
      CyclicBarrier together = new CyclicBarrier(3);
      List<Rig.Running<?>> others = new ArrayList<>();
      for (Runnable ending : List.of(call.complete(), call.cancel())) {
        others.add(
            rig()
                .start(
                    () -> {
                      together.await();
                      ending.run();
                      return null;
                    }));
      }
      together.await();
      call.end(Ending.TIME_OUT);
      for (Rig.Running<?> other : others) {
        other.result().get(1, TimeUnit.MINUTES);
      }

      assertThat(call.heard()).as(method).hasSizeLessThan(2);
      assertThat(rig().target(method).calls()).as(method).isEqualTo(round);
      assertThat(rig().target(method).bulkhead().inUse()).as(method).isZero();
    }
  }

  @Test
  void theThreadThatFreesASlotDoesNotRunTheWaitingCall() {
    CompletableFuture<String> work = new CompletableFuture<>();
    service.queued(work);
    CompletableFuture<String> waiting = service.queued(CompletableFuture.completedFuture("next"));

    Thread completer = OtherThread.run(() -> work.complete("done"));

    assertThat(waiting).isCompletedWithValue("next");
    assertThat(service.ranOn).hasSize(2).doesNotHaveDuplicates().doesNotContain(completer);
  }

  @Test
  void aWaitingCallThatAnotherThreadCancelsNeverRuns() {
    CompletableFuture<String> work = new CompletableFuture<>();
    service.queued(work);
    CompletableFuture<String> waiting = service.queued(new CompletableFuture<>());

    OtherThread.run(() -> waiting.cancel(true));
    OtherThread.run(() -> work.complete("done"));

    assertThat(service.ranOn).hasSize(1);
    assertThat(rig().target("#queued").bulkhead().inUse()).isZero();
  }

  @Test
  void theThreadThatFailsAFutureRunsNeitherTheRetryNorTheFallback() {
    CompletableFuture<String> first = new CompletableFuture<>();
    CompletableFuture<String> second = new CompletableFuture<>();
    CompletableFuture<String> answer = service.sturdy(() -> first.isDone() ? second : first);

    Thread failedFirst = OtherThread.run(() -> first.completeExceptionally(new IOException()));
    rig().advance("1s");
    Thread failedSecond = OtherThread.run(() -> second.completeExceptionally(new IOException()));

    assertThat(answer).isCompletedWithValue("spare");
    assertThat(service.ranOn)
        .hasSize(3)
        .doesNotHaveDuplicates()
        .doesNotContain(failedFirst, failedSecond);
  }
}
