package dev.fusebox.clients;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Status;
import dev.fusebox.control.TargetStats;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What every client passes: each fault, beside a server that really misbehaves in that way. */
public interface FidelitySuite extends Subject.Source {
  Duration PATIENT = Duration.ofSeconds(60);
  ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
          });

  /** An exception of the application's own, for a fault to name. */
  final class OutOfStock extends RuntimeException {
    public OutOfStock(String message) {
      super(message);
    }
  }

  /** The code for {@link Trouble#STATUS}. */
  default int status() {
    return 503;
  }

  default List<Scenario> scenarios() {
    return Scenario.all();
  }

  /** False for a scenario that this client's protocol does not have. */
  default boolean covers(Scenario scenario) {
    return true;
  }

  /**
   * What the fault must look like, given the real thing. Each difference that a client adds here is
   * listed in docs/faults.md. The one that all share: a status is given without sending.
   */
  default Observation expected(Scenario scenario, Observation real) {
    return scenario.trouble() == Trouble.STATUS ? real.withReceived(0) : real;
  }

  @TestFactory
  @Tag("comparison")
  default List<DynamicTest> aFaultLooksLikeTheRealThing() throws Exception {
    for (boolean tls : List.of(false, true)) {
      if (scenarios().stream().anyMatch(scenario -> scenario.tls() == tls && covers(scenario))) {
        try (Subject loadsTheClasses = open(tls, PATIENT)) {
          loadsTheClasses.call();
        }
      }
    }
    // Idle connections go first, so that the others run while they wait.
    return scenarios().stream()
        .filter(this::covers)
        .sorted((a, b) -> b.connection().compareTo(a.connection()))
        .map(
            scenario -> {
              Future<Pair> first = THREADS.submit(() -> compare(scenario));
              return DynamicTest.dynamicTest(
                  scenario.toString(), () -> check(scenario, first.get()));
            })
        .toList();
  }

  /** The two sides of a comparison, or what kept it from being made. */
  record Pair(Observation expected, Observation injected, Exception failure) {
    boolean matches() {
      return failure == null && injected.isLike(expected);
    }
  }

  private Pair compare(Scenario scenario) {
    Future<Observation> real = THREADS.submit(() -> Trial.run(this, scenario, false));
    try {
      Observation injected = Trial.run(this, scenario, true);
      return new Pair(expected(scenario, real.get()), injected, null);
    } catch (Exception e) {
      return new Pair(null, null, e);
    }
  }

  private void check(Scenario scenario, Pair first) {
    Pair pair = first;
    // A stalled machine can spoil a comparison of times. A true difference shows every time.
    for (int repeat = 0; repeat < 4 && !pair.matches(); repeat++) {
      pair = compare(scenario);
    }
    assertThat(pair.failure()).as("%s", scenario).doesNotThrowAnyException();
    assertThat(pair.matches()).as("%s: %s", scenario, pair).isTrue();
  }

  @Test
  default void aCallIsCountedOnceAndSentIsKeptApartFromAttempted() throws Exception {
    try (Subject subject = open(false, PATIENT)) {
      subject.call();
      subject.call();
      Throwable thrown =
          catchThrowable(
              () -> Agent.under(FaultSpec.on(subject.target()).naturalError(), subject::call));

      assertThat(thrown).isNotNull();
      assertThat(subject.received()).isEqualTo(2);
      Agent.eventually(() -> assertCounts(Agent.targets(subject.target())));
    }
  }

  /** Checks the targets of a subject that made two good calls and one that a fault failed. */
  default void assertCounts(List<TargetStats> targets) {
    assertThat(targets).hasSize(1);
    TargetStats target = targets.get(0);
    assertThat(List.of(target.outcomes().ok(), target.outcomes().failed(), target.injected()))
        .containsExactly(2L, 1L, 1L);
    assertThat(List.of(target.attempts(), target.sent(), target.latency().count()))
        .containsExactly(3L, 2L, 3L);
  }

  @Test
  default void aFaultCanThrowTheApplicationsOwnException() throws Exception {
    try (Subject subject = open(false, PATIENT)) {
      String answer = subject.call();
      Throwable thrown =
          catchThrowable(
              () ->
                  Agent.under(
                      FaultSpec.on(subject.target()).error(OutOfStock.class.getName()),
                      subject::call));

      assertNamedError(thrown);
      assertThat(subject.received()).isEqualTo(1);
      assertThat(subject.call()).isEqualTo(answer);
    }
  }

  /** For a client that wraps whatever goes wrong beneath it, this looks inside. */
  default void assertNamedError(Throwable thrown) {
    assertThat(thrown).isInstanceOf(OutOfStock.class);
  }

  @Test
  default void aHangHoldsTheReplyUntilTheFaultEnds() throws Exception {
    try (Subject subject = open(false, PATIENT)) {
      String answer = subject.call();
      Future<String> hung =
          Agent.under(
              FaultSpec.on(subject.target()).hang(true),
              () -> {
                Future<String> call = THREADS.submit(subject::call);
                Agent.eventually(() -> assertThat(subject.received()).isEqualTo(2));
                assertThatThrownBy(() -> call.get(150, MILLISECONDS))
                    .isInstanceOf(TimeoutException.class);
                return call;
              });

      assertThat(hung.get(30, SECONDS)).isEqualTo(answer);
    }
  }

  @AfterEach
  default void noHookHasFailed() {
    assertThat(Agent.INSTANCE.status().problems())
        .noneMatch(problem -> problem.kind() == Status.Problem.Kind.HOOK);
  }
}
