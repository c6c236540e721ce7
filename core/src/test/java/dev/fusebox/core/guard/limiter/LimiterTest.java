package dev.fusebox.core.guard.limiter;

import static dev.fusebox.RateLimited.Algorithm.FIXED_WINDOW;
import static dev.fusebox.RateLimited.Algorithm.LEAKY_BUCKET;
import static dev.fusebox.RateLimited.Algorithm.SLIDING_WINDOW;
import static dev.fusebox.RateLimited.Algorithm.TOKEN_BUCKET;
import static dev.fusebox.core.guard.limiter.Limits.DAY;
import static dev.fusebox.core.guard.limiter.Limits.MILLI;
import static dev.fusebox.core.guard.limiter.Limits.SECOND;
import static dev.fusebox.core.guard.limiter.Limits.passes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is peculiar to local limiters. The algorithms' own suite also runs against Redis. */
class LimiterTest {
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(names = "LEAKY_BUCKET", mode = EnumSource.Mode.EXCLUDE)
  @interface WithBursts {}

  @ParameterizedTest
  @ValueSource(strings = {"1000000/s", "999983/s", "2147483647/s", "1000003/d"})
  void aLongIdleRefillsTheBurstAndNoMore(String rate) {
    Limiter limiter = Limiter.of(Limits.bucket(rate, 1000), 0);
    assertThat(passes(limiter, 1, 0)).isOne();
    long now = 0;
    for (long idle : new long[] {DAY / 2, 400 * DAY, DAY / 12, 36_500 * DAY}) {
      now += idle;
      assertThat(passes(limiter, 1001, now)).isEqualTo(1000);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aClockThatWrapsRefusesNothingAndRefillsNothing(Algorithm algorithm) {
    long start = Long.MAX_VALUE - SECOND;
    Limiter roomy = Limiter.of(Limits.of("5000/s", algorithm), start);
    Limiter tight = Limiter.of(Limits.of("1/m", algorithm), start);
    int roomyPasses = 0;
    int tightPasses = 0;
    for (int i = 0; i < 3000; i++) {
      roomyPasses += passes(roomy, 1, start + i * MILLI);
      tightPasses += passes(tight, 1, start + i * MILLI);
    }
    assertThat(roomyPasses).isEqualTo(3000);
    assertThat(tightPasses).isOne();
  }

  @WithBursts
  void aCallerThatReadTheClockEarlierIsNotRefusedForIt(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.of("2/s", algorithm), 0);
    assertThat(limiter.acquire(null, 1, 0, 5 * SECOND)).isZero();
    assertThat(passes(limiter, 5, 5 * SECOND - 1)).isOne();
    assertThat(passes(limiter, 5, 0)).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aHugeWaitDoesNotWrapIntoNoWait(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.waiting("1/s", algorithm, Long.MAX_VALUE), 0);
    for (int i = 0; i < 5; i++) {
      assertThat(limiter.acquire(null, 1, 0, 0)).isEqualTo(i * SECOND);
    }
  }

  @ParameterizedTest
  @EnumSource
  void extremeRatesAndCostsDoNotOverflow(Algorithm algorithm) {
    for (String rate : new String[] {"1/1ns", "1000000000000000/1ns", "999999999999989/d"}) {
      Limiter limiter = Limiter.of(Limits.of(rate, algorithm), 0);
      assertThat(limiter.acquire(null, Long.MAX_VALUE, 0, 0)).as(rate).isNegative();
      assertThat(limiter.acquire(null, 1, 0, 0)).as(rate).isZero();
      assertThat(limiter.acquire(null, 1, 50, 400 * DAY)).as(rate).isZero();
    }
  }

  @WithBursts
  void aLowerRateAppliesAtOnceAndTheSameRateGrantsNothing(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.of("1000/m", algorithm), 0);
    passes(limiter, 1, 0);
    limiter.update(Limits.of("10/m", algorithm), 0);
    assertThat(passes(limiter, 50, 0)).isBetween(9, 10);
    limiter.update(Limits.of("10/m", algorithm), 0);
    assertThat(passes(limiter, 50, 0)).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void noChangeOfAlgorithmRefillsADrainedLimiter(Algorithm from) {
    for (Algorithm to : Algorithm.values()) {
      Limiter limiter = Limiter.of(Limits.of("10/m", from), 0);
      int before = passes(limiter, 20, 0);
      limiter.update(Limits.of("10/m", to), MILLI);
      assertThat(before + passes(limiter, 20, MILLI)).as("to %s", to).isLessThanOrEqualTo(10);
      assertThat(passes(limiter, 1, 61 * SECOND)).isOne();
    }
  }

  @Test
  void aHigherRateRefillsFasterButGrantsNoFreshBurst() {
    Limiter limiter = Limiter.of(Limits.of("10/m", TOKEN_BUCKET), 0);
    passes(limiter, 10, 0);
    limiter.update(Limits.of("1000/s", TOKEN_BUCKET), 0);
    assertThat(passes(limiter, 50, 0)).isZero();
    assertThat(passes(limiter, 50, 5 * MILLI)).isEqualTo(5);
  }

  @WithBursts
  void aReleasedPermitCanBeTakenAgain(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.of("3/m", algorithm), 0);
    assertThat(passes(limiter, 1, 0)).isOne();
    for (long now = MILLI; now < SECOND; now += MILLI) {
      assertThat(limiter.acquire(null, 2, 0, now)).isZero();
      limiter.release(null, 2, now, now + 1000);
    }
    assertThat(passes(limiter, 5, SECOND)).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void aPermitThatHasRefilledIsNotReturnedASecondTime(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.of("1/s", algorithm), 0);
    passes(limiter, 1, 0);
    assertThat(passes(limiter, 1, SECOND)).isOne();
    limiter.release(null, 1, 0, SECOND);
    assertThat(passes(limiter, 1, SECOND)).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aWaiterThatLeavesDoesNotPutTwoCallsInOneTurn(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.waiting("1/s", algorithm, 10 * SECOND), 0);
    limiter.acquire(null, 1, 0, 0);
    limiter.acquire(null, 1, 0, 1);
    long lastTurn = 2 + limiter.acquire(null, 1, 0, 2);
    limiter.release(null, 1, 1, 3);
    assertThat(4 + limiter.acquire(null, 1, 0, 4)).isGreaterThanOrEqualTo(lastTurn + SECOND);
  }

  @WithBursts
  void resetRestoresEveryPermit(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.of("3/m", algorithm), 0);
    passes(limiter, 3, 0);
    limiter.reset(1);
    assertThat(passes(limiter, 5, 1)).isEqualTo(3);
  }

  @Test
  void unusableSettingsNameTheAttribute() {
    Rate rate = Rate.parse("5/s");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Limits.bucket("5/s", 0))
        .withMessageContaining("burst is 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Limits.bucket("1/d", 10_000))
        .withMessageContaining("10 years");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Limits.keyed("5/s", TOKEN_BUCKET, 0))
        .withMessageContaining("maxKeys");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Limits.waiting("5/s", TOKEN_BUCKET, -1))
        .withMessageContaining("maxWait");
    for (Algorithm algorithm : new Algorithm[] {LEAKY_BUCKET, FIXED_WINDOW, SLIDING_WINDOW}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> new LimiterSettings(rate, algorithm, 9, 0, false, 1))
          .withMessageContaining("use TOKEN_BUCKET");
    }
  }
}
