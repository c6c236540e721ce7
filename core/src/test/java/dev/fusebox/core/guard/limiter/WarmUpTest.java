package dev.fusebox.core.guard.limiter;

import static dev.fusebox.core.guard.limiter.Limits.MILLI;
import static dev.fusebox.core.guard.limiter.Limits.SECOND;
import static dev.fusebox.core.guard.limiter.Limits.passes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A limit of 300 a second that warms up in 10 seconds. */
class WarmUpTest {
  private long now = Long.MAX_VALUE - 3 * SECOND;

  private static LimiterSettings settings(Algorithm algorithm, long maxWait, boolean keyed) {
    return new LimiterSettings(Rate.parse("300/s"), algorithm, -1, maxWait, keyed, 10, 10 * SECOND);
  }

  private Limiter limiter(boolean keyed) {
    return Limiter.of(settings(Algorithm.TOKEN_BUCKET, 0, keyed), now);
  }

  /** The calls admitted in each of so many seconds, of those offered evenly. */
  private List<Integer> offer(Limiter limiter, String key, int perSecond, int seconds) {
    List<Integer> admitted = new ArrayList<>();
    for (int second = 0; second < seconds; second++) {
      int passed = 0;
      for (int call = 0; call < perSecond; call++) {
        passed += passes(limiter, key, 1, now);
        now += SECOND / perSecond;
      }
      limiter.sweep(now);
      admitted.add(passed);
    }
    return admitted;
  }

  @ParameterizedTest
  @EnumSource
  void theRateClimbsEvenlyFromAThirdAndFallsBackAfterIdling(Algorithm algorithm) {
    Limiter limiter = Limiter.of(settings(algorithm, 0, false), now);
    for (int round = 0; round < 2; round++) {
      assertThat(limiter.warmUpPercent(now)).isEqualTo(33);
      List<Integer> admitted = offer(limiter, null, 20_000, 13);
      for (int second = 0; second < 13; second++) {
        assertThat(admitted.get(second))
            .as("%s", admitted)
            .isCloseTo(Math.min(300, 110 + 20 * second), within(11));
      }
      assertThat(limiter.warmUpPercent(now)).isEqualTo(100);
      now += 10 * SECOND;
    }
  }

  @Test
  void callsThatWaitAreNeverCloserThanTheFullRateAllows() {
    Limiter limiter = Limiter.of(settings(Algorithm.LEAKY_BUCKET, SECOND, false), now);
    long start = now;
    List<Long> turns = new ArrayList<>();
    for (; now - start < 12 * SECOND; now += MILLI) {
      long wait = limiter.acquire(null, 1, 0, now);
      if (wait >= 0) {
        turns.add(now - start + wait);
      }
    }
    for (int i = 1; i < turns.size(); i++) {
      assertThat(turns.get(i) - turns.get(i - 1)).isBetween(SECOND / 300 - 1000, SECOND / 100);
    }
    assertThat(turns.stream().filter(turn -> turn < 10 * SECOND).count())
        .isCloseTo(2000, within(2L));
  }

  @Test
  void modestTrafficIsNeverRefusedAndWarmsItButATrickleDoesNot() {
    Limiter limiter = limiter(false);
    assertThat(offer(limiter, null, 10, 60)).containsOnly(10);
    assertThat(passes(limiter, 1000, now)).isEqualTo(10);

    now += 10 * SECOND;
    assertThat(offer(limiter, null, 100, 11)).containsOnly(100);
    assertThat(passes(limiter, 1000, now)).isBetween(295, 300);
  }

  @Test
  void eachKeyWarmsByItselfAndIsKeptWhileItIsWarm() {
    Limiter limiter = limiter(true);
    offer(limiter, "busy", 100, 11);
    now += 3 * SECOND;
    limiter.sweep(now);

    assertThat(passes(limiter, "busy", 1000, now)).isGreaterThan(200);
    assertThat(passes(limiter, "new", 1000, now)).isEqualTo(10);
    limiter.sweep(now + 10 * SECOND);
    assertThat(limiter.keys()).isZero();
  }

  @Test
  void aWarmUpThatIsAddedLiveSparesALimitInUseAndALaterChangeKeepsItsWarmth() {
    Limiter unused = Limiter.of(Limits.bucket("300/s", 300), now);
    Limiter busy = Limiter.of(Limits.bucket("300/s", 300), now);
    offer(busy, null, 100, 1);
    unused.update(settings(Algorithm.TOKEN_BUCKET, 0, false), now);
    busy.update(settings(Algorithm.TOKEN_BUCKET, 0, false), now);
    busy.update(settings(Algorithm.SLIDING_WINDOW, 0, false), now);

    assertThat(unused.warmUpPercent(now)).isEqualTo(33);
    assertThat(busy.warmUpPercent(now)).isEqualTo(100);
  }

  @Test
  void aDearCallPassesAColdLimitAndIsPaidForAfterwards() {
    Limiter limiter = limiter(false);
    assertThat(limiter.acquire(null, 200, 0, now)).isZero();
    long retry = ~limiter.acquire(null, 1, 0, now);
    assertThat(retry).isBetween(SECOND, 2 * SECOND);
    assertThat(limiter.acquire(null, 1, 0, now + retry)).isZero();
  }

  @Test
  void aLowPriorityLeavesHalfOfWhatAColdLimitHasAndAnUnusedPermitGoesBack() {
    Limiter limiter = limiter(false);
    assertThat(passes(limiter, 6, now)).isEqualTo(6);
    assertThat(limiter.acquire(null, 1, 50, now)).isNegative();
    limiter.release(null, 2, now, now);
    assertThat(passes(limiter, 100, now)).isEqualTo(6);
  }

  @Test
  void aWindowCannotBothWaitAndWarmUp() {
    assertThatThrownBy(() -> settings(Algorithm.FIXED_WINDOW, SECOND, false))
        .hasMessageContaining("warmUp cannot go with maxWait");
  }
}
