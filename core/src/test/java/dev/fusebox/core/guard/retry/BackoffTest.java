package dev.fusebox.core.guard.retry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackoffTest {
  private static final long MILLI = 1_000_000;
  private static final long CAP = 10_000 * MILLI;

  private final Random random = new Random(1);

  private LongSummaryStatistics draws(long first, long max, int retry) {
    return LongStream.range(0, 10_000)
        .map(i -> Backoff.nanos(first, max, retry, random))
        .summaryStatistics();
  }

  @Test
  void doublesAndJittersByAQuarterEitherWay() {
    for (int retry = 1; retry <= 4; retry++) {
      long hundredth = MILLI << (retry - 1);
      LongSummaryStatistics pauses = draws(100 * MILLI, CAP, retry);
      assertThat(pauses.getMin()).isBetween(75 * hundredth, 76 * hundredth);
      assertThat(pauses.getMax()).isBetween(124 * hundredth, 125 * hundredth);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 31, 32, 36, 37, 38, 63, 64, 65, 1025, Integer.MAX_VALUE})
  void lateRetriesStayAtTheCap(int retry) {
    LongSummaryStatistics pauses = draws(100 * MILLI, CAP, retry);
    assertThat(pauses.getMin()).isEqualTo(CAP);
    assertThat(pauses.getMax()).isEqualTo(CAP);
  }

  @Test
  void extremePausesStayInRange() {
    assertThat(draws(0, CAP, 70).getMax()).isZero();
    assertThat(draws(1, CAP, 1).getMin()).isOne();
    assertThat(draws(Long.MAX_VALUE / 2, Long.MAX_VALUE, 1).getMin()).isPositive();
    assertThat(draws(Long.MAX_VALUE, Long.MAX_VALUE, 1).getMin()).isPositive();
  }
}
