package dev.fusebox.integrations.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LocalShareTest {
  private static final long SECOND = 1_000_000_000L;

  private static LocalShare sixtyAMinute(Algorithm algorithm) {
    LimiterSettings settings = new LimiterSettings(Rate.parse("60/m"), algorithm, -1, 0, true, 10);
    return new LocalShare(new SharedSettings(settings), 1, 0, 0);
  }

  private static long passes(LocalShare share, int calls, long now) {
    PermitRequest.Call call = new PermitRequest.Call("k", 1, 0);
    return IntStream.range(0, calls).filter(i -> share.acquire("k", call, true, now) >= 0).count();
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN_BUCKET", "SLIDING_WINDOW", "FIXED_WINDOW"})
  void beforeRedisHasAnsweredAKeyHasOnePermitAndEarnsMoreAtTheRate(Algorithm algorithm) {
    LocalShare share = sixtyAMinute(algorithm);

    assertThat(passes(share, 99, 0)).isOne();
    share.sweep(10 * SECOND);
    assertThat(passes(share, 99, 10 * SECOND)).isEqualTo(10);
    assertThat(passes(share, 99, 200 * SECOND)).isEqualTo(60);
  }

  @Test
  void aDebtLeavesOutWhatHasRefilledAndIsHandedOverOnce() {
    LocalShare share = sixtyAMinute(Algorithm.TOKEN_BUCKET);
    share.divideAmong(2, 0);
    assertThat(passes(share, 99, 0)).isEqualTo(30);

    assertThat(share.takeDebts(9, 20 * SECOND)).containsExactly(new LocalShare.Debt("k", 20, 0));
    assertThat(share.takeDebts(9, 20 * SECOND)).isEmpty();
  }

  @Test
  void aDebtThatDidNotReachRedisIsOwedUntilItsWindowHasPassed() {
    LocalShare share = sixtyAMinute(Algorithm.SLIDING_WINDOW);
    share.divideAmong(1, 0);
    passes(share, 7, 0);

    for (long now : new long[] {SECOND, 59 * SECOND}) {
      LocalShare.Debt debt = share.takeDebt("k", now);
      assertThat(debt.permits()).isEqualTo(7);
      share.restore(debt, now);
    }
    assertThat(share.takeDebt("k", 60 * SECOND)).isNull();
  }
}
