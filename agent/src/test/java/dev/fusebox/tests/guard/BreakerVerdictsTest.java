package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.Bulkhead;
import dev.fusebox.BulkheadFullException;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Event;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
class BreakerVerdictsTest {
  static class Service {
    @CircuitBreaker(
        window = "4",
        minCalls = 2,
        openFor = "1s",
        probes = 1,
        ignore = IllegalArgumentException.class)
    String call(Callable<String> body) throws Exception {
      return body.call();
    }

    @CircuitBreaker(window = "4", minCalls = 2, openFor = "1s", probes = 1)
    @Bulkhead(1)
    @Retry(ignore = IOException.class)
    String walled(Callable<String> body) throws Exception {
      return body.call();
    }

    @CircuitBreaker(minCalls = 5)
    @RateLimited("1/m")
    void limited() {}

    @CircuitBreaker(minCalls = 2)
    void aboveLimited() {
      limited();
    }

    @CircuitBreaker(minCalls = 2, on = IOException.class)
    @Timeout("100ms")
    String narrow(Callable<String> body) throws Exception {
      return body.call();
    }

    @CircuitBreaker(minCalls = 2, slowCall = "1s")
    @RateLimited(value = "1/5s", maxWait = "10s")
    String watched(Callable<String> body) throws Exception {
      return body.call();
    }

    @CircuitBreaker(minCalls = 2, failWhen = "isError")
    int status(int code) {
      return code;
    }

    @SuppressWarnings("UnusedMethod")
    private boolean isError(int code) {
      return code >= 500;
    }

    @CircuitBreaker(name = "db", minCalls = 2)
    void read() {
      throw new IllegalStateException();
    }

    @CircuitBreaker(name = "db", minCalls = 2)
    void write() {}
  }

  private final Service service = new Service();

  private static Callable<String> throwing(Exception e) {
    return () -> {
      throw e;
    };
  }

  private static BreakerState state(String method) {
    return rig().target(method).breaker().state();
  }

  @Test
  void anOpenBreakerRefusesWithoutRunningTheBodyAndSaysWhenToReturn() {
    IOException down = new IOException();
    assertThatThrownBy(() -> service.call(throwing(down))).isSameAs(down);
    assertThatThrownBy(() -> service.call(throwing(down))).isSameAs(down);
    rig().advance("400ms");

    Throwable refusal =
        catchThrowable(
            () ->
                service.call(
                    () -> {
                      throw new AssertionError("ran");
                    }));

    assertThat(((CircuitOpenException) refusal).retryAfter()).isEqualTo(Duration.ofMillis(600));
    assertThat(refusal.getStackTrace()).isNotEmpty();
    assertThat(rig().target("#call").latency().count()).isEqualTo(2);
    assertThat(rig().target("#call").outcomes().open()).isEqualTo(1);
  }

  @Test
  void anIgnoredExceptionGivesTheProbeBack() throws Exception {
    assertThatThrownBy(() -> service.call(throwing(new IOException())));
    assertThatThrownBy(() -> service.call(throwing(new IOException())));
    rig().advance("1s");

    assertThatThrownBy(() -> service.call(throwing(new IllegalArgumentException())))
        .isInstanceOf(IllegalArgumentException.class);

    assertThat(service.call(() -> "fine")).isEqualTo("fine");
    assertThat(state("#call")).isEqualTo(BreakerState.CLOSED);
    assertThat(rig().target("#call").outcomes().ignored()).isEqualTo(1);
  }

  @Test
  void aLateFailureCannotActOnALaterState() {
    assertThatThrownBy(
        () ->
            service.call(
                () -> {
                  assertThatThrownBy(() -> service.call(throwing(new IOException())));
                  assertThatThrownBy(() -> service.call(throwing(new IOException())));
                  rig().advance("1s");
                  service.call(() -> "probe");
                  assertThatThrownBy(() -> service.call(throwing(new IOException())));
                  throw new IOException("late");
                }));

    assertThat(state("#call")).isEqualTo(BreakerState.CLOSED);
    assertThat(rig().target("#call").breaker().calls()).isEqualTo(1);
  }

  @Test
  void refusalsByTheBulkheadAndTheLimiterAreNoVerdict() throws Exception {
    service.walled(
        () -> {
          for (int i = 0; i < 50; i++) {
            assertThatThrownBy(() -> service.walled(() -> ""))
                .isInstanceOf(BulkheadFullException.class);
          }
          return "";
        });
    service.limited();
    for (int i = 0; i < 50; i++) {
      assertThatThrownBy(service::limited);
    }

    assertThat(rig().target("#walled").outcomes().full()).isEqualTo(50);
    assertThat(rig().target("#walled").breaker().calls()).isEqualTo(1);
    assertThat(rig().target("#limited").outcomes().limited()).isEqualTo(50);
    assertThat(rig().target("#limited").breaker().calls()).isEqualTo(1);
  }

  @Test
  void aRefusalFromBeneathIsARefusalHereToo() {
    service.aboveLimited();
    for (int i = 0; i < 5; i++) {
      assertThatThrownBy(service::aboveLimited).isInstanceOf(RateLimitedException.class);
    }

    TargetStats above = rig().target("#aboveLimited");
    assertThat(above.outcomes().limited()).isEqualTo(5);
    assertThat(above.latency().count()).isEqualTo(1);
    assertThat(above.breaker().calls()).isEqualTo(1);
  }

  @Test
  void anErrorIsNotRetriedAndFreesTheProbeAndTheSlot() throws Exception {
    assertThatThrownBy(() -> service.walled(throwing(new IOException())));
    assertThatThrownBy(() -> service.walled(throwing(new IOException())));
    rig().advance("1s");

    for (Error error : List.of(new StackOverflowError(), new NoClassDefFoundError())) {
      assertThatThrownBy(
              () ->
                  service.walled(
                      () -> {
                        throw error;
                      }))
          .isSameAs(error);
    }

    assertThat(service.walled(() -> "fine")).isEqualTo("fine");
    assertThat(rig().target("#walled").retries()).isZero();
  }

  @Test
  void theCallersOwnInterruptIsCountedApartAndNotRetried() {
    for (int i = 0; i < 10; i++) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(
              () ->
                  service.walled(
                      () -> {
                        rig().sleep("1s");
                        return "";
                      }))
          .isInstanceOf(InterruptedException.class);
    }

    TargetStats target = rig().target("#walled");
    assertThat(target.outcomes().cancelled()).isEqualTo(10);
    assertThat(target.retries() + target.breaker().calls() + target.bulkhead().inUse()).isZero();
  }

  @Test
  void anExceptionOutsideOnIsASuccessButATimeoutIsAlwaysAFailure() {
    assertThatThrownBy(() -> service.narrow(throwing(new IllegalStateException())));
    assertThat(rig().target("#narrow").breaker().failureRate()).isZero();

    assertThatThrownBy(
        () ->
            service.narrow(
                () -> {
                  rig().sleep("1s");
                  return "";
                }));

    assertThat(state("#narrow")).isEqualTo(BreakerState.OPEN);
  }

  @Test
  void aCallThatStillHangsAlreadyCountsAsSlowAndOnlyOnce() throws Exception {
    service.watched(() -> "quick");
    service.watched(
        () -> {
          assertThat(state("#watched")).isEqualTo(BreakerState.CLOSED);
          rig().advance("2s");
          assertThat(state("#watched")).isEqualTo(BreakerState.OPEN);
          return "slow";
        });

    assertThat(rig().eventTypes()).containsExactly(Event.Type.BREAKER_OPENED);
  }

  @Test
  void waitingForAPermitIsNotSlowness() throws Exception {
    for (int i = 0; i < 4; i++) {
      service.watched(() -> "quick");
    }

    assertThat(rig().elapsedMillis()).isEqualTo(15_000);
    assertThat(rig().target("#watched").breaker().slowRate()).isZero();
    assertThat(rig().pendingAlarms()).isZero();
  }

  @Test
  void failWhenJudgesAResultThatTheCallerStillGets() {
    assertThat(service.status(200)).isEqualTo(200);
    assertThat(service.status(503)).isEqualTo(503);

    assertThat(state("#status")).isEqualTo(BreakerState.OPEN);
    assertThat(rig().target("#status").outcomes().failed()).isEqualTo(1);
  }

  @Test
  void breakersOfOneNameOpenTogetherAndChangeTogether() {
    rig().set("*#write", "circuitBreaker.minCalls", "3");
    assertThatThrownBy(service::read);
    assertThatThrownBy(service::read);
    assertThat(state("#write")).isEqualTo(BreakerState.CLOSED);

    assertThatThrownBy(service::read);

    assertThatThrownBy(service::write).isInstanceOf(CircuitOpenException.class);
  }

  @Test
  void inObserveOnlyModeItCountsWhatItWouldRefuse() throws Exception {
    rig().set("*#call", "circuitBreaker.observeOnly", "true");
    assertThatThrownBy(() -> service.call(throwing(new IOException())));
    assertThatThrownBy(() -> service.call(throwing(new IOException())));

    assertThat(service.call(() -> "ran")).isEqualTo("ran");
    assertThat(rig().target("#call").wouldRefuse()).isEqualTo(1);
  }
}
