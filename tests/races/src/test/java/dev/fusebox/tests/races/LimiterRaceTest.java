package dev.fusebox.tests.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.Limiter;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LimiterRaceTest {
  private static final long SECOND = 1_000_000_000L;

  private static LimiterSettings settings(int permits, Algorithm algorithm, int maxKeys) {
    return new LimiterSettings(
        new Rate(permits, SECOND), algorithm, -1, 0, maxKeys > 0, Math.max(1, maxKeys));
  }

  private static Runnable call(Limiter limiter, Object key, long now, AtomicInteger passed) {
    return () -> passed.addAndGet(limiter.acquire(key, 1, 0, now) >= 0 ? 1 : 0);
  }

  /** The calls come after a long idle, with readings of the clock in any order. */
  @ParameterizedTest
  @EnumSource(names = "LEAKY_BUCKET", mode = EnumSource.Mode.EXCLUDE)
  void threeCallsGetExactlyTheTwoPermits(Algorithm algorithm) {
    LimiterSettings settings = settings(2, algorithm, 0);
    long later = 100_000 * SECOND;
    Race.explore(
        () -> {
          Limiter limiter = Limiter.of(settings, 0);
          AtomicInteger passed = new AtomicInteger();
          Race.together(
              call(limiter, null, later, passed),
              call(limiter, null, later + 1, passed),
              call(limiter, null, later + 2, passed));
          assertEquals(2, passed.get());
        });
  }

  @Test
  void waitersGetTurnsOfTheirOwn() {
    LimiterSettings settings =
        new LimiterSettings(new Rate(1, SECOND), Algorithm.LEAKY_BUCKET, 1, 9 * SECOND, false, 1);
    Race.explore(
        () -> {
          Limiter limiter = Limiter.of(settings, 0);
          AtomicInteger turns = new AtomicInteger();
          Runnable call =
              () -> turns.addAndGet(1 << (int) (limiter.acquire(null, 1, 0, 0) / SECOND));
          Race.together(call, call, call);
          assertEquals(0b111, turns.get());
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN_BUCKET", "SLIDING_WINDOW"})
  void aSweepLosesNoPermitThatIsBeingTaken(Algorithm algorithm) {
    LimiterSettings settings = settings(1, algorithm, 10);
    long later = 10 * SECOND;
    Race.explore(
        () -> {
          Limiter limiter = Limiter.of(settings, 0);
          limiter.acquire("a", 1, 0, 0);
          AtomicInteger passed = new AtomicInteger();
          Runnable call = call(limiter, "a", later, passed);
          Race.together(call, () -> limiter.sweep(later));
          call.run();
          assertEquals(1, passed.get());
          assertEquals(1, limiter.keys());
        });
  }

  @Test
  void anUpdateLosesNoPermitThatIsBeingTaken() {
    for (int maxKeys : new int[] {0, 10}) {
      LimiterSettings before = settings(2, Algorithm.TOKEN_BUCKET, maxKeys);
      LimiterSettings after = settings(2, Algorithm.FIXED_WINDOW, maxKeys);
      Race.explore(
          () -> {
            Limiter limiter = Limiter.of(before, 0);
            AtomicInteger passed = new AtomicInteger();
            Runnable call = call(limiter, "a", 0, passed);
            call.run();
            Race.together(call, () -> limiter.update(after, 0));
            call.run();
            assertEquals(2, passed.get());
          });
    }
  }

  @Test
  void newKeysNeverOutgrowTheTable() {
    LimiterSettings settings = settings(1, Algorithm.TOKEN_BUCKET, 1);
    Race.explore(
        () -> {
          Limiter limiter = Limiter.of(settings, 0);
          AtomicInteger passed = new AtomicInteger();
          Race.together(call(limiter, "a", 0, passed), call(limiter, "b", 0, passed));
          assertEquals(1, limiter.keys());
          assertTrue(passed.get() >= 1);
        });
  }

  @Test
  void twoFirstCallsOfOneKeyShareItsPermit() {
    LimiterSettings settings = settings(1, Algorithm.TOKEN_BUCKET, 1);
    Race.explore(
        () -> {
          Limiter limiter = Limiter.of(settings, 0);
          AtomicInteger passed = new AtomicInteger();
          Race.together(call(limiter, "a", 0, passed), call(limiter, "a", 0, passed));
          assertEquals(1, passed.get());
        });
  }
}
