package dev.fusebox.core.guard.breaker;

import static dev.fusebox.control.BreakerState.CLOSED;
import static dev.fusebox.control.BreakerState.HALF_OPEN;
import static dev.fusebox.control.BreakerState.OPEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fusebox.control.BreakerState;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BreakerTest {
  private static final long SECOND = 1_000_000_000L;

  private final List<BreakerState> changes = new CopyOnWriteArrayList<>();
  private final List<String> reasons = new CopyOnWriteArrayList<>();

  /** The clock wraps during every test. */
  private long now = Long.MAX_VALUE - SECOND / 2;

  private Breaker breaker;
  private long timeoutNanos;

  private static BreakerSettings counting(int minCalls, long openNanos, int probes) {
    return new BreakerSettings(50, 10, 0, minCalls, 0, 50, openNanos, openNanos, probes);
  }

  private void start(BreakerSettings settings) {
    breaker =
        new Breaker(
            settings,
            (from, to, reason) -> {
              changes.add(to);
              reasons.add(reason);
            },
            now);
  }

  private BreakerPermit admitted() {
    return Objects.requireNonNull(breaker.tryAcquire(timeoutNanos, now), "refused");
  }

  private void fail(int calls) {
    for (int i = 0; i < calls; i++) {
      admitted().failed(false, now);
    }
  }

  private void succeed(int calls) {
    for (int i = 0; i < calls; i++) {
      admitted().succeeded(false, now);
    }
  }

  private void readyToProbe(int probes) {
    start(counting(1, SECOND, probes));
    fail(1);
    now += SECOND;
  }

  @Test
  void opensWhenTheRateReachesItsThreshold() {
    start(counting(10, SECOND, 1));
    succeed(1000);
    fail(4);
    assertThat(breaker.state(now)).isEqualTo(CLOSED);
    fail(1);
    assertThat(breaker.tryAcquire(timeoutNanos, now + SECOND - 1)).isNull();
    assertThat(breaker.retryAfterNanos(now + 1)).isEqualTo(SECOND - 1);
    assertThat(reasons).containsExactly("5 of the last 10 calls failed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSuccessThatMakesTheCallsEnoughCanOpenIt(boolean timed) {
    start(
        new BreakerSettings(50, timed ? 0 : 100, timed ? SECOND : 0, 10, 0, 50, SECOND, SECOND, 1));
    fail(5);
    succeed(4);
    assertThat(changes).isEmpty();
    succeed(1);
    assertThat(changes).containsExactly(OPEN);
  }

  @Test
  void aProbeWithNoVerdictGivesItsPlaceToTheNextCall() {
    readyToProbe(1);
    BreakerPermit first = admitted();
    assertThat(breaker.tryAcquire(timeoutNanos, now)).isNull();
    first.released();
    succeed(1);
    assertThat(changes).containsExactly(OPEN, HALF_OPEN, CLOSED);
    assertThat(breaker.tally(now).calls()).isZero();
  }

  @Test
  void allProbesMustSucceedAndTheFirstFailureReopens() {
    readyToProbe(3);
    succeed(1);
    BreakerPermit second = admitted();
    BreakerPermit third = admitted();
    assertThat(breaker.tryAcquire(timeoutNanos, now)).isNull();
    second.failed(false, now);
    third.succeeded(false, now);
    assertThat(changes).containsExactly(OPEN, HALF_OPEN, OPEN);
  }

  @Test
  void aProbeThatNeverAnswersIsReplacedAndItsLateResultChangesNothing() {
    readyToProbe(1);
    BreakerPermit stuck = admitted();
    now += SECOND;
    assertThat(breaker.tryAcquire(timeoutNanos, now)).isNull();
    now += SECOND;
    succeed(1);
    stuck.failed(false, now);
    assertThat(changes).containsExactly(OPEN, HALF_OPEN, OPEN, HALF_OPEN, CLOSED);
  }

  @Test
  void patienceDoublesUntilASlowHealthyCallCanCloseIt() {
    readyToProbe(1);
    int probes = 0;
    while (breaker.state(now) != CLOSED && probes++ < 10) {
      BreakerPermit probe = admitted();
      now += 5 * SECOND;
      probe.succeeded(false, now);
    }
    assertThat(probes).as("waits of 1, 2, 4 and 8 seconds").isEqualTo(4);
  }

  @Test
  void aProbeIsGivenItsWholeTimeout() {
    timeoutNanos = 30 * SECOND;
    start(new BreakerSettings(50, 10, 0, 1, 0, 50, SECOND, SECOND, 1));
    fail(1);
    now += SECOND;
    admitted().succeeded(false, now + 29 * SECOND);
    assertThat(changes).endsWith(CLOSED);
  }

  @Test
  void aProbeIsNotHeldToTheTimeoutOfAnotherMethodThatProbes() {
    readyToProbe(2);
    timeoutNanos = 30 * SECOND;
    BreakerPermit patient = admitted();
    timeoutNanos = SECOND / 10;
    admitted().succeeded(false, now);
    patient.succeeded(false, now + 29 * SECOND);
    assertThat(changes).endsWith(CLOSED);
  }

  @Test
  void aProbeIsGivenASecondHoweverShortTheWaitWas() {
    start(counting(1, SECOND / 100, 1));
    fail(1);
    now += SECOND;
    admitted().succeeded(false, now + SECOND - 1);
    assertThat(changes).endsWith(CLOSED);
  }

  @Test
  void aCrowdAtTheEndOfTheWaitGetsExactlyTheProbes() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(32);
    try {
      CyclicBarrier together = new CyclicBarrier(32);
      Callable<BreakerPermit> call =
          () -> {
            together.await();
            return breaker.tryAcquire(timeoutNanos, now);
          };
      for (int round = 0; round < 1000; round++) {
        changes.clear();
        readyToProbe(2);
        int probes = 0;
        for (Future<BreakerPermit> permit :
            threads.invokeAll(Stream.generate(() -> call).limit(32).toList())) {
          probes += permit.get() == null ? 0 : 1;
        }
        assertThat(probes).isEqualTo(2);
        assertThat(changes).containsExactly(OPEN, HALF_OPEN);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void lateFailuresNeitherProlongTheWaitNorActOnALaterState() {
    start(counting(5, 10 * SECOND, 1));
    List<BreakerPermit> calls = Stream.generate(this::admitted).limit(30).toList();
    calls.subList(0, 5).forEach(call -> call.failed(false, now));
    calls.subList(5, 20).forEach(call -> call.failed(false, now + 8 * SECOND));
    now += 10 * SECOND;
    succeed(1);
    calls.subList(20, 30).forEach(call -> call.failed(false, now));
    assertThat(changes).containsExactly(OPEN, HALF_OPEN, CLOSED);
  }

  @Test
  void callsThatHangOpenItAndASlowProbeReopensIt() {
    start(new BreakerSettings(50, 10, 0, 2, SECOND, 50, SECOND, SECOND, 1));
    admitted().overdue(now);
    admitted().overdue(now);
    now += SECOND;
    admitted().succeeded(true, now);
    assertThat(changes).containsExactly(OPEN, HALF_OPEN, OPEN);
    assertThat(reasons).contains("2 of the last 2 calls were slow", "a probe was slow");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOverdueCallCountsOnceAndCanStillFail(boolean timed) {
    start(
        new BreakerSettings(
            50, timed ? 0 : 10, timed ? 10 * SECOND : 0, 9, 1, 50, SECOND, SECOND, 1));
    BreakerPermit failing = admitted().overdue(now);
    admitted().overdue(now).succeeded(true, now);
    now += 5 * SECOND;
    succeed(1);
    failing.failed(true, now);
    assertThat(breaker.tally(now)).isEqualTo(new WindowCounts(3, 1, 2));
    now += 5 * SECOND;
    succeed(9);
    assertThat(breaker.tally(now)).isEqualTo(new WindowCounts(10, 0, 0));
  }

  @Test
  void aForcedStateHoldsUntilReset() {
    start(counting(1, SECOND, 1));
    breaker.force(OPEN, now);
    now += 1000 * SECOND;
    assertThat(breaker.tryAcquire(timeoutNanos, now)).isNull();
    breaker.force(CLOSED, now);
    fail(20);
    assertThat(breaker.forced()).isTrue();
    breaker.reset(now);
    fail(1);
    assertThat(breaker.forced()).isFalse();
    assertThat(changes).containsExactly(OPEN, CLOSED, OPEN);
  }

  @Test
  void newSettingsApplyToTheCallsAndTheWaitUnderWay() {
    start(counting(10, 60 * SECOND, 3));
    fail(3);
    breaker.update(counting(3, 60 * SECOND, 3), now);
    assertThat(changes).containsExactly(OPEN);
    breaker.update(counting(3, SECOND, 3), now);
    now += SECOND;
    succeed(2);
    breaker.update(counting(3, SECOND, 1), now);
    succeed(1);
    assertThat(changes).containsExactly(OPEN, HALF_OPEN, CLOSED);
  }

  @Test
  void theLongestWaitDoesNotWrap() {
    start(counting(1, Long.MAX_VALUE, 1));
    fail(1);
    assertThat(breaker.tryAcquire(timeoutNanos, now + 1000 * SECOND)).isNull();
  }

  @Test
  void unusableSettingsNameTheAttribute() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> counting(11, SECOND, 1))
        .withMessageContaining("lower minCalls");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> counting(1, 0, 1))
        .withMessageContaining("openFor");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> counting(1, SECOND, 0))
        .withMessageContaining("probes is 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new BreakerSettings(101, 10, 0, 1, 0, 50, SECOND, SECOND, 1))
        .withMessageContaining("failureRate is 101");
  }
}
