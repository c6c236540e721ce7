package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.Fallback;
import dev.fusebox.InjectedFaultException;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.Rig;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class RetryAndTimeoutTest {
  static class Service {
    int runs;
    final List<String> seen = new ArrayList<>();
    final IOException down = new IOException("down");

    private String fail() throws IOException {
      runs++;
      throw down;
    }

    @Retry
    @CircuitBreaker
    @Fallback("spare")
    String oneOrder() throws IOException {
      return fail();
    }

    @Fallback("spare")
    @CircuitBreaker
    @Retry
    String otherOrder() throws IOException {
      return fail();
    }

    String spare() {
      return "spare";
    }

    @Retry(attempts = 5, backoff = "1s")
    @CircuitBreaker(minCalls = 2, openFor = "30s")
    String broken() throws IOException {
      return fail();
    }

    @Retry(backoff = "10s")
    String patient() throws IOException {
      return fail();
    }

    @Retry
    @RateLimited("2/m")
    String limited() throws IOException {
      return fail();
    }

    @Retry(backoff = "0")
    String eager() throws IOException {
      return fail();
    }

    @Retry
    String outer() {
      rig().advance("1ms");
      try {
        return eager();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Retry
    String reassigning(String name) throws IOException {
      seen.add(name);
      name = "changed";
      return seen.size() < 3 ? fail() : name;
    }

    @Timeout("50ms")
    String timed(Callable<String> body) throws Exception {
      return body.call();
    }

    @Timeout("50ms")
    @Fallback("rested")
    String stubborn() {
      rig().advance("150ms");
      return "late";
    }

    String rested(TimedOutException cause) {
      return "interrupted=" + Thread.currentThread().isInterrupted();
    }

    @Timeout("100ms")
    @Retry(backoff = "0")
    String slowThenQuick() throws InterruptedException {
      rig().sleep(++runs < 3 ? "1h" : "90ms");
      return "run " + runs;
    }

    @Timeout("100ms")
    @Bulkhead(value = 1, maxWait = "5s")
    @CircuitBreaker
    @RateLimited("2/m")
    String queued(Callable<String> body) throws Exception {
      return body.call();
    }

    @CircuitBreaker
    @Retry
    @Fallback("spare")
    String inner() throws InterruptedException {
      runs++;
      rig().sleep("1s");
      return "inner";
    }
  }

  private final Service service = new Service();

  @Test
  void theOrderOfAnnotationsMakesNoDifferenceAndACallIsCountedOnce() throws Exception {
    assertThat(service.oneOrder()).isEqualTo("spare");
    assertThat(service.otherOrder()).isEqualTo("spare");

    assertThat(service.runs).isEqualTo(6);
    for (String name : List.of("#oneOrder", "#otherOrder")) {
      TargetStats target = rig().target(name);
      assertThat(
              List.of(
                  target.calls(),
                  target.outcomes().failed(),
                  target.attempts(),
                  target.sent(),
                  target.retries(),
                  target.fallbacks(),
                  target.breaker().calls()))
          .containsExactly(1L, 1L, 3L, 3L, 2L, 1L, 3L);
    }
  }

  @Test
  void retryingStopsOnceTheBreakerIsOpenWithNoFurtherPause() {
    assertThatThrownBy(service::broken).isSameAs(service.down);
    assertThatThrownBy(service::broken).isInstanceOf(CircuitOpenException.class);

    assertThat(service.runs).isEqualTo(2);
    assertThat(rig().elapsedMillis()).isBetween(750L, 1250L);
  }

  @Test
  void anInterruptDuringTheBackoffEndsTheCallWithItsLastFailure() {
    rig().after("50ms", Thread.currentThread()::interrupt);

    assertThatThrownBy(service::patient).isSameAs(service.down);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(service.runs).isEqualTo(1);
    assertThat(rig().elapsedMillis()).isEqualTo(50);
  }

  @Test
  void whenARetryIsRefusedTheLastRealFailureStands() {
    assertThatThrownBy(service::limited).isSameAs(service.down);

    assertThat(service.runs).isEqualTo(2);
    assertThat(rig().target("#limited").outcomes().failed()).isEqualTo(1);
    assertThat(rig().target("#limited").retries()).isEqualTo(1);
  }

  @Test
  void aRetryDoesNotRepeatWhatOneBeneathItGaveUpOn() {
    assertThatThrownBy(service::outer).hasCause(service.down);
    assertThat(service.runs).isEqualTo(3);

    assertThatThrownBy(service::outer).hasCause(service.down);
    assertThat(service.runs).isEqualTo(6);
  }

  @Test
  void inATotalOutageTheDownstreamGetsAtMostAFifthMore() {
    for (int i = 0; i < 5000; i++) {
      assertThatThrownBy(service::eager);
      rig().advance("1ms");
    }

    assertThat(service.runs).isBetween(5500, 6000);
  }

  @Test
  void eachAttemptGetsTheCallersArguments() throws Exception {
    service.reassigning("given");

    assertThat(service.seen).containsExactly("given", "given", "given");
  }

  @Test
  void aTimeoutInterruptsTheBodyOnTheCallersThreadAndClearsItsInterrupt() {
    Thread caller = Thread.currentThread();

    assertThatThrownBy(
            () ->
                service.timed(
                    () -> {
                      assertThat(Thread.currentThread()).isSameAs(caller);
                      rig().sleep("1h");
                      return "";
                    }))
        .isInstanceOf(TimedOutException.class)
        .hasMessageContaining("#timed timed out after 50ms")
        .hasCauseInstanceOf(InterruptedException.class);

    assertThat(rig().elapsedMillis()).isEqualTo(50);
    assertThat(caller.isInterrupted()).isFalse();
  }

  @Test
  void aBodyThatIgnoresItsTimeoutStillTimesOutAndItsFallbackIsUndisturbed() {
    assertThat(service.stubborn()).isEqualTo("interrupted=false");
    assertThat(rig().target("#stubborn").outcomes().timedOut()).isEqualTo(1);
  }

  @Test
  void anOutsideInterruptIsKeptAndIsNoTimeout() throws Exception {
    rig().after("10ms", Thread.currentThread()::interrupt);

    assertThat(
            service.timed(
                () -> {
                  rig().advance("20ms");
                  return "done";
                }))
        .isEqualTo("done");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(rig().pendingAlarms()).isZero();
  }

  @Test
  void theTimeoutIsForEachAttempt() throws Exception {
    assertThat(service.slowThenQuick()).isEqualTo("run 3");
    assertThat(rig().elapsedMillis()).isEqualTo(290);
  }

  @Test
  void aDeadlineThatPassesInTheQueueRunsNothingJudgesNothingAndGivesItsPermitBack()
      throws Exception {
    Semaphore finish = new Semaphore(0);
    Rig.Running<String> holder =
        rig()
            .start(
                () ->
                    service.queued(
                        () -> {
                          finish.acquireUninterruptibly();
                          return "";
                        }));
    rig().until(finish::hasQueuedThreads);

    assertThatThrownBy(() -> service.queued(() -> "run " + ++service.runs))
        .isInstanceOf(TimedOutException.class);

    assertThat(rig().elapsedMillis()).isEqualTo(100);
    assertThat(service.runs).isZero();
    assertThat(rig().target("#queued").breaker().calls()).isZero();
    assertThat(rig().target("#queued").bulkhead().inUse())
        .as("the timed-out body runs on")
        .isEqualTo(1);
    finish.release();
    assertThatThrownBy(holder.result()::get).hasCauseInstanceOf(TimedOutException.class);
    assertThat(service.queued(() -> "second permit")).isEqualTo("second permit");
  }

  @Test
  void aCallersDeadlineCountsAgainstTheDependencyThatUsedItUpAndIsNotRetriedThere() {
    assertThatThrownBy(() -> service.timed(service::inner)).isInstanceOf(TimedOutException.class);

    TargetStats inner = rig().target("#inner");
    assertThat(
            List.of(
                inner.outcomes().timedOut(),
                inner.breaker().calls(),
                inner.retries(),
                inner.fallbacks()))
        .containsExactly(1L, 1L, 0L, 0L);
  }

  @Test
  void aCallBegunAfterItsCallersDeadlineIsNoVerdict() {
    assertThatThrownBy(
        () ->
            service.timed(
                () -> {
                  rig().advance("60ms");
                  return service.inner();
                }));

    assertThat(rig().target("#inner").breaker().calls()).isZero();
  }

  @Test
  void aFaultMeetsTheGuardsOnEachAttemptAsARealOneWould() throws Exception {
    rig().faults.add(FaultSpec.on("*#slowThenQuick").delay(Duration.ofSeconds(3)).first(2).build());
    service.runs = 2;

    assertThat(service.slowThenQuick()).isEqualTo("run 3");

    TargetStats target = rig().target("#slowThenQuick");
    assertThat(List.of(target.injected(), target.attempts(), target.sent()))
        .containsExactly(2L, 3L, 1L);
    assertThat(rig().elapsedMillis()).isEqualTo(290);
    assertThat(rig().pendingAlarms()).isZero();
  }

  @Test
  void anInjectedErrorTakesTheBodysPlace() {
    rig().faults.add(FaultSpec.on("*#eager").naturalError().build());

    assertThatThrownBy(service::eager).isInstanceOf(InjectedFaultException.class);
    assertThat(service.runs).isZero();
    assertThat(rig().target("#eager").injected()).isEqualTo(3);
  }

  @Test
  void endingAFaultWakesTheCallThatItDelays() {
    rig().faults.add(FaultSpec.on("*#broken").hang(true).build());
    rig().after("7s", rig().faults::stopAll);

    assertThatThrownBy(service::broken).isSameAs(service.down);
    assertThat(rig().elapsedMillis()).isBetween(7000L, 8250L);
  }
}
