package dev.fusebox.tests.async;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Bulkhead;
import dev.fusebox.BulkheadFullException;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.Fallback;
import dev.fusebox.Observed;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.OtherThread;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.net.ConnectException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable", "FutureReturnValueIgnored"})
class FuturesTest {
  static class NotFound extends RuntimeException {}

  static class Service {
    int runs;

    @CircuitBreaker(minCalls = 3, ignore = NotFound.class)
    @Bulkhead(1)
    CompletableFuture<String> call(Supplier<CompletableFuture<String>> body) {
      return body.get();
    }

    @Retry(attempts = 10, backoff = "100ms", maxBackoff = "100ms")
    @Fallback("spare")
    @CircuitBreaker
    CompletionStage<String> retried(Supplier<CompletableFuture<String>> body) {
      runs++;
      return body.get();
    }

    CompletionStage<String> spare(Throwable cause) {
      return CompletableFuture.completedFuture("any");
    }

    CompletableFuture<String> spare(IOException cause) {
      return CompletableFuture.completedFuture(cause.getMessage());
    }

    @Timeout("100ms")
    CompletableFuture<String> timed(Callable<CompletableFuture<String>> body) throws Exception {
      return body.call();
    }

    @Timeout("100ms")
    @Bulkhead(value = 1, maxWait = "1s")
    CompletableFuture<String> held(CompletableFuture<String> work) {
      runs++;
      return work;
    }

    @RateLimited(value = "1/s", maxWait = "1m")
    static CompletableFuture<String> paced(String... words) {
      return CompletableFuture.completedFuture(words[0]);
    }

    @Fallback(lastGood = "1m", sameForAll = true)
    CompletableFuture<String> cached() {
      return runs++ == 0
          ? CompletableFuture.completedFuture("good")
          : failed(new ConnectException());
    }

    @Observed
    CompletableFuture<String> observed(CompletableFuture<String> work) {
      return work;
    }
  }

  private final Service service = new Service();

  /** Fails through a dependent stage, which wraps the exception. */
  private static CompletableFuture<String> failed(Throwable cause) {
    return CompletableFuture.<String>failedFuture(cause).thenApply(text -> text);
  }

  private static Throwable failureOf(CompletionStage<?> stage) {
    return stage.handle((value, failure) -> failure).toCompletableFuture().getNow(null);
  }

  @Test
  void aCallIsJudgedAndTimedWhenItsFutureCompletes() {
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<String> answer = service.call(() -> work);
    rig().advance("200ms");
    assertThat(rig().target("#call").calls()).isZero();
    assertThat(failureOf(service.call(() -> work))).isInstanceOf(BulkheadFullException.class);

    OtherThread.run(() -> work.complete("done"));

    assertThat(answer).isCompletedWithValue("done");
    assertThat(rig().target("#call").latency().max()).isBetween(199.0, 202.0);
  }

  @Test
  void aWrappedExceptionIsJudgedByItsCause() {
    NotFound missing = new NotFound();
    for (int i = 0; i < 20; i++) {
      assertThat(failureOf(service.call(() -> failed(missing)))).isSameAs(missing);
    }

    assertThat(rig().target("#call").outcomes().ignored()).isEqualTo(20);
    assertThat(rig().target("#call").breaker().calls()).isZero();
  }

  @Test
  void throwsAndRefusalsComeThroughTheFuture() {
    for (int i = 0; i < 3; i++) {
      assertThat(
              failureOf(
                  service.call(
                      () -> {
                        throw new IllegalStateException();
                      })))
          .isInstanceOf(IllegalStateException.class);
    }

    assertThat(failureOf(service.call(CompletableFuture::new)))
        .isInstanceOf(CircuitOpenException.class);
  }

  @Test
  void aNullFutureLeaksNoSlot() {
    for (int i = 0; i < 4; i++) {
      assertThat(service.call(() -> null)).isNull();
    }
  }

  @Test
  void cancellingCancelsTheWorkAndIsNoVerdict() {
    for (int i = 0; i < 10; i++) {
      CompletableFuture<String> work = new CompletableFuture<>();
      CompletableFuture<String> answer = service.call(() -> work);
      OtherThread.run(() -> answer.cancel(true));
      assertThat(work).isCancelled();
    }

    TargetStats target = rig().target("#call");
    assertThat(target.outcomes().cancelled()).isEqualTo(10);
    assertThat(target.breaker().calls() + target.bulkhead().inUse()).isZero();
  }

  @Test
  void theFallbackGetsTheBareCauseAndItsValueIsTheAnswer() {
    CompletionStage<String> answer = service.retried(() -> failed(new IOException("bare")));
    rig().advance("2s");

    assertThat(answer).isCompletedWithValue("bare");
    assertThat(service.runs).isEqualTo(10);
  }

  @Test
  void cancellingStopsTheRetriesAndLeavesNoTimer() {
    CompletionStage<String> answer = service.retried(() -> failed(new IOException()));
    rig().advance("149ms");
    OtherThread.run(() -> answer.toCompletableFuture().cancel(true));

    assertThat(rig().pendingAlarms()).isZero();
    rig().advance("2s");
    assertThat(service.runs).isEqualTo(2);
    assertThat(rig().target("#retried").fallbacks()).isZero();
    assertThat(rig().target("#retried").outcomes().cancelled()).isEqualTo(1);
  }

  @Test
  void theDeadlineRunsFromTheMethodsEntry() throws Exception {
    CompletableFuture<String> answer =
        service.timed(
            () -> {
              rig().advance("1s");
              return CompletableFuture.completedFuture("x");
            });

    assertThat(failureOf(answer)).isInstanceOf(TimedOutException.class);
    assertThat(Thread.interrupted()).isFalse();
    assertThat(rig().target("#timed").calls()).isEqualTo(1);
  }

  @Test
  void aTimeoutCancelsTheWork() throws Exception {
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<String> answer = service.timed(() -> work);
    rig().advance("100ms");

    assertThat(failureOf(answer)).isInstanceOf(TimedOutException.class);
    assertThat(work).isCancelled();
  }

  @Test
  void workThatHasTimedOutKeepsItsSlotUntilItEnds() {
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<String> first = service.held(work);
    rig().advance("100ms");
    assertThat(failureOf(first)).isInstanceOf(TimedOutException.class);

    CompletableFuture<String> second = service.held(CompletableFuture.completedFuture("second"));
    assertThat(second).isNotDone();
    OtherThread.run(() -> work.complete("late"));

    assertThat(second).isCompletedWithValue("second");
    assertThat(rig().target("#held").bulkhead().inUse()).isZero();
  }

  @Test
  void waitingForAPermitDoesNotBlockTheCaller() {
    Service.paced("first");
    CompletableFuture<String> second = Service.paced("second");
    assertThat(rig().elapsedMillis()).isZero();
    assertThat(second).isNotDone();

    rig().advance("1s");
    assertThat(second).isCompletedWithValue("second");
  }

  @Test
  void theLastGoodValueComesInAFreshFuture() {
    service.cached();

    assertThat(service.cached()).isCompletedWithValue("good");
  }

  @Test
  void aMethodThatIsOnlyObservedReturnsItsOwnFuture() {
    CompletableFuture<String> work = new CompletableFuture<>();

    assertThat(service.observed(work)).isSameAs(work);
    assertThat(service.observed(null)).isNull();
    OtherThread.run(() -> work.completeExceptionally(new IOException()));
    assertThat(rig().target("#observed").outcomes().failed()).isEqualTo(1);
  }
}
