package dev.fusebox.integrations.redis;

import static dev.fusebox.RateLimited.Algorithm.FIXED_WINDOW;
import static dev.fusebox.RateLimited.Algorithm.LEAKY_BUCKET;
import static dev.fusebox.RateLimited.Algorithm.SLIDING_WINDOW;
import static dev.fusebox.RateLimited.Algorithm.TOKEN_BUCKET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each algorithm promises, on a fake clock, wherever its permits are counted. */
abstract class AlgorithmSuite {
  static final long MILLI = 1_000_000;
  static final long SECOND = 1000 * MILLI;

  long now;

  /** Gives the test's one limiter these settings. */
  abstract void use(LimiterSettings settings);

  abstract long acquire(long cost, int reservePercent);

  /** The most calls that a test can afford. */
  abstract int affordableCalls();

  private void use(String rate, Algorithm algorithm, long burst, long maxWait) {
    use(new LimiterSettings(Rate.parse(rate), algorithm, burst, maxWait, false, 1));
  }

  private int passes(int calls, int reservePercent) {
    int passed = 0;
    for (int i = 0; i < calls; i++) {
      passed += acquire(1, reservePercent) >= 0 ? 1 : 0;
    }
    return passed;
  }

  @ParameterizedTest
  @ValueSource(ints = {750, 1500, 5000, 80_000})
  void aTokenBucketOfferedTwiceItsRateAdmitsItsRate(int rate) {
    use(rate + "/s", TOKEN_BUCKET, 10, 0);
    int calls = Math.min(affordableCalls(), 20 * rate);
    int passed = 0;
    for (long call = 0; call < calls; call++) {
      now = call * SECOND / (2L * rate);
      passed += passes(1, 0);
    }
    assertThat(passed).isBetween(calls / 2, calls / 2 + 10);
  }

  @ParameterizedTest
  @EnumSource
  void refusedPollsLoseNoFractionOfASlowRate(Algorithm algorithm) {
    use("0.2/s", algorithm, -1, 0);
    List<Long> seconds = new ArrayList<>();
    for (now = 0; now <= 20 * SECOND; now += 100 * MILLI) {
      if (acquire(1, 0) == 0) {
        assertThat(now % SECOND).isZero();
        seconds.add(now / SECOND);
      }
    }
    assertThat(seconds).containsExactly(0L, 5L, 10L, 15L, 20L);
  }

  @ParameterizedTest
  @EnumSource(names = "LEAKY_BUCKET", mode = EnumSource.Mode.EXCLUDE)
  void aLongIdleSavesUpNoMoreThanTheBurst(Algorithm algorithm) {
    use("100/ms", algorithm, -1, 0);
    acquire(1, 0);
    now += 400 * 86_400 * SECOND;
    assertThat(passes(101, 0)).isEqualTo(100);
  }

  @ParameterizedTest
  @EnumSource(names = "LEAKY_BUCKET", mode = EnumSource.Mode.EXCLUDE)
  void aRefusalSaysExactlyWhenToRetryAndTakesNothing(Algorithm algorithm) {
    use("10/s", algorithm, -1, 0);
    assertThat(acquire(7, 0)).isZero();
    assertThat(acquire(11, 0)).as("dearer than the limit").isNegative();
    assertThat(acquire(4, 0)).isNegative();
    assertThat(acquire(3, 0)).isZero();
    now += 10 * MILLI;
    now += ~acquire(4, 0) - 1000;
    assertThat(~acquire(4, 0)).isEqualTo(1000);
    now += 1000;
    assertThat(acquire(4, 0)).isZero();
  }

  @Test
  void aLeakyBucketSpacesCallsEvenlyUntilItsQueueIsFull() {
    use("4/s", LEAKY_BUCKET, -1, SECOND);
    for (int call = 0; call <= 4; call++) {
      assertThat(acquire(1, 0)).isEqualTo(call * 250L * MILLI);
    }
    assertThat(~acquire(1, 0)).isEqualTo(250 * MILLI);
  }

  @ParameterizedTest
  @EnumSource(names = {"FIXED_WINDOW", "SLIDING_WINDOW"})
  void aWaiterGetsAllItsPermitsFromOneWindow(Algorithm algorithm) {
    use("3/s", algorithm, -1, 2 * SECOND);
    for (int call = 0; call <= 2; call++) {
      assertThat(acquire(2, 0)).isEqualTo(call * SECOND);
    }
    assertThat(~acquire(2, 0)).isEqualTo(SECOND);
  }

  @Test
  void aFixedWindowRefillsAtItsEdge() {
    use("5/s", FIXED_WINDOW, -1, 0);
    now = SECOND - MILLI;
    assertThat(passes(9, 0)).isEqualTo(5);
    now = SECOND;
    assertThat(passes(9, 0)).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 64, 65, 150})
  void aSaturatedSlidingWindowAdmitsNearlyItsLimitAndNeverMoreInAnySpan(int limit) {
    use(limit + "/s", SLIDING_WINDOW, -1, 0);
    List<Long> admitted = new ArrayList<>();
    for (now = 900 * MILLI; now < 8900 * MILLI; now += 4 * MILLI) {
      if (acquire(1, 0) == 0) {
        admitted.add(now);
      }
    }
    assertThat(admitted.size()).isGreaterThanOrEqualTo(8 * limit * 97 / 100);
    for (int i = limit; i < admitted.size(); i++) {
      assertThat(admitted.get(i) - admitted.get(i - limit)).isGreaterThanOrEqualTo(SECOND);
    }
  }

  @ParameterizedTest
  @EnumSource(names = "LEAKY_BUCKET", mode = EnumSource.Mode.EXCLUDE)
  void aReserveIsKeptForCallersOfHigherPriority(Algorithm algorithm) {
    use("20/m", algorithm, -1, 0);
    assertThat(passes(30, 50)).as("until less than half is free").isEqualTo(11);
    assertThat(passes(30, 10)).as("until less than a tenth is").isEqualTo(8);
    assertThat(passes(30, 0)).isOne();
  }

  @Test
  void theReserveOfALeakyBucketIsPartOfItsQueue() {
    use("10/s", LEAKY_BUCKET, -1, 900 * MILLI);
    assertThat(passes(30, 50)).isEqualTo(6);
    assertThat(passes(30, 0)).isEqualTo(4);
  }

  @ParameterizedTest
  @EnumSource(names = "LEAKY_BUCKET", mode = EnumSource.Mode.EXCLUDE)
  void changedSettingsGrantNoFreshBurst(Algorithm algorithm) {
    use("1000/m", algorithm, -1, 0);
    acquire(1, 0);
    use("10/m", algorithm, -1, 0);
    assertThat(passes(50, 0)).isBetween(9, 10);
    for (Algorithm next : List.of(TOKEN_BUCKET, SLIDING_WINDOW, FIXED_WINDOW)) {
      use("10/m", next, -1, 0);
      assertThat(passes(5, 0)).isZero();
    }
    now += 60 * SECOND;
    assertThat(passes(50, 0)).isEqualTo(10);
  }

  @ParameterizedTest
  @EnumSource
  void aClockThatStepsBackRefillsNothing(Algorithm algorithm) {
    use("1/s", algorithm, -1, 0);
    now = 100 * SECOND;
    assertThat(passes(2, 0)).isOne();
    now = 90 * SECOND;
    assertThat(passes(2, 0)).isZero();
    now = 100 * SECOND + MILLI;
    assertThat(passes(2, 0)).isZero();
  }
}
