package dev.fusebox.core.guard.breaker;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.fusebox.control.BreakerState;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random calls, judged as Resilience4j or a naive list of calls judges them. */
class BreakerDifferentialTest {
  private static final long SECOND = 1_000_000_000L;
  private static final int CALLS = 2000;

  private record Call(long at, boolean failed, boolean slow) {}

  private long now;

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  private static void report(BreakerPermit permit, Call call) {
    if (call.failed()) {
      permit.failed(call.slow(), call.at());
    } else {
      permit.succeeded(call.slow(), call.at());
    }
  }

  /**
   * Resilience4j judges its probes by their rates, and after no more than minCalls of them, so the
   * two agree only when the probes are few and all good, or there is just one. Its time window
   * moves in whole seconds, and so does this clock.
   */
  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithResilience4j(int seed) {
    Random random = new Random(seed * 7919L);
    boolean timed = seed % 2 == 0;
    int size = timed ? 10 : 1 + random.nextInt(30);
    int minCalls = 1 + random.nextInt(size);
    BreakerSettings settings =
        new BreakerSettings(
            20 + random.nextInt(50),
            timed ? 0 : size,
            timed ? size * SECOND : 0,
            minCalls,
            SECOND,
            20 + random.nextInt(50),
            5 * SECOND / 2,
            5 * SECOND / 2,
            Math.min(minCalls, 1 + random.nextInt(3)));
    Breaker breaker = new Breaker(settings, (from, to, reason) -> {}, now);
    CircuitBreaker peer = peer(settings, timed, size);
    int refused = 0;
    for (int i = 0; i < CALLS; i++) {
      now += random.nextInt(4) == 0 ? SECOND : 0;
      BreakerPermit permit = breaker.tryAcquire(1000 * SECOND, now);
      assertEquals(peer.tryAcquirePermission(), permit != null, "call " + i);
      if (permit == null) {
        refused++;
      } else if (random.nextInt(20) == 0) {
        permit.released();
        peer.releasePermission();
      } else {
        boolean mustBeGood = breaker.state(now) == BreakerState.HALF_OPEN && settings.probes() > 1;
        int bad = mustBeGood ? 0 : i / 100 % 2 == 0 ? 10 : 70;
        Call call = new Call(now, random.nextInt(100) < bad, random.nextInt(100) < bad);
        report(permit, call);
        if (call.failed()) {
          peer.onError(call.slow() ? 2 : 0, SECONDS, new IllegalStateException());
        } else {
          peer.onSuccess(call.slow() ? 2 : 0, SECONDS);
        }
      }
      assertEquals(peer.getState().name(), breaker.state(now).name(), "call " + i);
    }
    assertTrue(refused > 0, "the breaker never opened");
  }

  private CircuitBreaker peer(BreakerSettings settings, boolean timed, int size) {
    return CircuitBreaker.of(
        "peer",
        CircuitBreakerConfig.custom()
            .slidingWindow(
                size,
                settings.minCalls(),
                timed ? SlidingWindowType.TIME_BASED : SlidingWindowType.COUNT_BASED)
            .failureRateThreshold((float) settings.failureRate())
            .slowCallRateThreshold((float) settings.slowRate())
            .slowCallDurationThreshold(Duration.ofNanos(settings.slowCallNanos()))
            .waitDurationInOpenState(Duration.ofNanos(settings.openNanos()))
            .permittedNumberOfCallsInHalfOpenState(settings.probes())
            .clock(new FakeClock())
            .build());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachWindowHoldsWhatAListOfCallsWould(int seed) {
    Random random = new Random(seed * 7919L);
    boolean timed = seed % 2 == 0;
    int size = 1 + random.nextInt(100);
    long slice = SECOND / 50;
    Breaker breaker =
        new Breaker(
            new BreakerSettings(50, timed ? 0 : size, timed ? SECOND : 0, 1, 1, 50, 1, 1, 1),
            (from, to, reason) -> {},
            now);
    breaker.force(BreakerState.CLOSED, now);
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < CALLS; i++) {
      now += random.nextLong(random.nextInt(200) == 0 ? 2 * SECOND : slice);
      int bad = i / 200 % 2 == 0 ? 1 : 30;
      Call call = new Call(now, random.nextInt(100) < bad, random.nextInt(100) < bad);
      report(breaker.tryAcquire(1000 * SECOND, now), call);
      calls.add(call);
      while (timed ? now / slice - calls.get(0).at() / slice >= 50 : calls.size() > size) {
        calls.remove(0);
      }
      if (random.nextInt(seed % 4 < 2 ? 3 : 150) == 0) {
        long failed = calls.stream().filter(Call::failed).count();
        long slow = calls.stream().filter(Call::slow).count();
        assertEquals(new WindowCounts(calls.size(), failed, slow), breaker.tally(now), "call " + i);
      }
    }
  }

  private final class FakeClock extends Clock {
    @Override
    public Instant instant() {
      return Instant.EPOCH.plusNanos(now);
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      return this;
    }
  }
}
