package dev.fusebox.tests.races;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.fusebox.control.BreakerState;
import dev.fusebox.core.guard.breaker.Breaker;
import dev.fusebox.core.guard.breaker.BreakerPermit;
import dev.fusebox.core.guard.breaker.BreakerSettings;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BreakerRaceTest {
  private static final long OPEN_FOR = 1000;

  private static Breaker readyToProbe(int probes, AtomicInteger changes) {
    BreakerSettings settings = new BreakerSettings(50, 1, 0, 1, 0, 50, OPEN_FOR, OPEN_FOR, probes);
    Breaker breaker = new Breaker(settings, (from, to, why) -> changes.incrementAndGet(), 0);
    breaker.tryAcquire(0, 0).failed(false, 0);
    changes.set(0);
    return breaker;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void resultsThatReachTheThresholdTogetherOpenItOnce(boolean timed) {
    BreakerSettings settings =
        new BreakerSettings(
            50, timed ? 0 : 4, timed ? 1_000_000_000 : 0, 3, 0, 50, OPEN_FOR, OPEN_FOR, 1);
    Race.explore(
        () -> {
          AtomicInteger changes = new AtomicInteger();
          Breaker breaker = new Breaker(settings, (from, to, why) -> changes.incrementAndGet(), 0);
          BreakerPermit permit = breaker.tryAcquire(0, 0);
          Runnable fail = () -> permit.failed(false, 0);
          Race.together(fail, fail, () -> permit.succeeded(false, 0));
          assertEquals(BreakerState.OPEN, breaker.state(0));
          assertEquals(1, changes.get());
        });
  }

  @Test
  void threeCallersGetExactlyTheTwoProbes() {
    Race.explore(
        () -> {
          AtomicInteger changes = new AtomicInteger();
          AtomicInteger probes = new AtomicInteger();
          Breaker breaker = readyToProbe(2, changes);
          Runnable call = () -> probes.addAndGet(breaker.tryAcquire(0, OPEN_FOR) == null ? 0 : 1);
          Race.together(call, call, call);
          assertEquals(2, probes.get());
          assertEquals(1, changes.get());
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void probesThatEndTogetherCloseItOnlyIfAllSucceed(boolean oneFails) {
    Race.explore(
        () -> {
          AtomicInteger changes = new AtomicInteger();
          Breaker breaker = readyToProbe(2, changes);
          BreakerPermit first = breaker.tryAcquire(0, OPEN_FOR);
          BreakerPermit second = breaker.tryAcquire(0, OPEN_FOR);
          Race.together(
              () -> first.succeeded(false, OPEN_FOR),
              oneFails
                  ? () -> second.failed(false, OPEN_FOR)
                  : () -> second.succeeded(false, OPEN_FOR));
          assertEquals(oneFails ? BreakerState.OPEN : BreakerState.CLOSED, breaker.state(OPEN_FOR));
          assertEquals(2, changes.get());
        });
  }

  @Test
  void aProbeEitherAnswersOrExpires() {
    Race.explore(
        () -> {
          AtomicInteger changes = new AtomicInteger();
          Breaker breaker = readyToProbe(1, changes);
          BreakerPermit probe = breaker.tryAcquire(0, OPEN_FOR);
          Race.together(
              () -> probe.succeeded(false, 2 * OPEN_FOR - 1), () -> breaker.state(2 * OPEN_FOR));
          assertEquals(2, changes.get());
        });
  }
}
