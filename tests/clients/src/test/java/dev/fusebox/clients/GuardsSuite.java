package dev.fusebox.clients;

import static dev.fusebox.clients.FidelitySuite.PATIENT;
import static dev.fusebox.clients.FidelitySuite.THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.BulkheadFullException;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.RateLimitedException;
import dev.fusebox.TimedOutException;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What every client of a database, of Redis, of gRPC or of a socket does under its guards. */
public interface GuardsSuite extends Subject.Source {
  /** The client's own exception for a refusal. */
  Class<? extends Exception> refusal();

  /** The client's own exception for a timeout. */
  Class<? extends Exception> timeout();

  private static TargetStats stats(Subject subject) {
    return Agent.targets(subject.target()).get(0);
  }

  default void assertRefused(Subject subject, Class<? extends Exception> cause) {
    int received = subject.received();
    assertThat(catchThrowable(subject::call)).isInstanceOf(refusal()).hasCauseInstanceOf(cause);
    assertThat(subject.received()).isEqualTo(received);
  }

  @Test
  default void aTimeoutIsTheClientsOwnKindWithOursAsItsCause() throws Exception {
    try (Subject subject = open(false, PATIENT)) {
      String answer = subject.call();
      Throwable thrown;
      try (var unused = Agent.guard(subject.target(), "timeout.value=100ms")) {
        subject.misbehave(Trouble.TOO_SLOW);
        thrown = catchThrowable(subject::call);
        subject.recover();
      }

      assertThat(thrown).isInstanceOf(timeout()).hasCauseInstanceOf(TimedOutException.class);
      assertThat(Thread.interrupted()).isFalse();
      assertThat(stats(subject).outcomes().timedOut()).isOne();
      assertThat(subject.call()).isEqualTo(answer);
    }
  }

  @Test
  default void aLimitRefusesAndSendsNothing() throws Exception {
    try (Subject subject = open(false, PATIENT)) {
      String answer = subject.call();
      try (var unused = Agent.guard(subject.target(), "rateLimited.value=1/h")) {
        assertThat(subject.call()).isEqualTo(answer);
        assertRefused(subject, RateLimitedException.class);
      }

      assertThat(stats(subject).outcomes().limited()).isOne();
      assertThat(subject.call()).isEqualTo(answer);
    }
  }

  @Test
  default void aBreakerOpensOnFailuresAndClosesOnAProbe() throws Exception {
    try (Subject subject = open(false, PATIENT)) {
      String answer = subject.call();
      String target = subject.target();
      try (var unused =
          Agent.guard(
              target,
              "circuitBreaker.minCalls=3",
              "circuitBreaker.failureRate=100",
              "circuitBreaker.openFor=1h")) {
        try (var fault = Agent.inject(FaultSpec.on(target).naturalError())) {
          for (int i = 0; i < 3; i++) {
            assertThat(catchThrowable(subject::call)).isNotNull();
          }
        }
        assertRefused(subject, CircuitOpenException.class);

        try (var sooner = Agent.guard(target, "circuitBreaker.openFor=1ms")) {
          Agent.eventually(
              () -> {
                assertThat(catchThrowable(subject::call)).isNull();
                assertThat(stats(subject).breaker().state()).isEqualTo(BreakerState.CLOSED);
              });
        }
      }
      assertThat(subject.call()).isEqualTo(answer);
    }
  }

  @Test
  default void aBulkheadHoldsItsSlotUntilTheCallIsOver() throws Exception {
    try (Subject subject = open(false, PATIENT)) {
      String answer = subject.call();
      try (var unused = Agent.guard(subject.target(), "bulkhead.value=1")) {
        Future<String> held;
        try (var hang = Agent.inject(FaultSpec.on(subject.target()).hang(true))) {
          held = THREADS.submit(subject::call);
          Agent.eventually(() -> assertThat(subject.received()).isEqualTo(2));
          assertThat(catchThrowable(subject::callBeside))
              .isInstanceOf(refusal())
              .hasCauseInstanceOf(BulkheadFullException.class);
        }

        assertThat(held.get()).isEqualTo(answer);
        for (int i = 0; i < 20; i++) {
          assertThat(subject.call()).isEqualTo(answer);
        }
        assertThat(stats(subject).bulkhead().inUse()).isZero();
      }
    }
  }
}
