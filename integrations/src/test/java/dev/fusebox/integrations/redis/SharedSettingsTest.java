package dev.fusebox.integrations.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SharedSettingsTest {
  private static SharedSettings shared(String rate, Algorithm algorithm) {
    return new SharedSettings(new LimiterSettings(Rate.parse(rate), algorithm, -1, 0, false, 1));
  }

  @ParameterizedTest
  @EnumSource
  void theSharesOfAllInstancesAddUpToNoMoreThanTheRate(Algorithm algorithm) {
    for (String rate : new String[] {"5/m", "0.5/s", "100/s", "7/d", "1000000000000/s"}) {
      for (int instances : new int[] {1, 2, 3, 7, 1000}) {
        SharedSettings shared = shared(rate, algorithm);
        double sum = shared.share(instances).rate().perSecond() * instances;
        double least = shared.settings.windowed() ? 0.5 : 0.999;
        assertThat(sum / shared.settings.rate().perSecond()).isBetween(least, 1.000_001);
      }
    }
  }

  @Test
  void onlyHighRatesWithRoomToBurstAreTakenInBatches() {
    assertThat(shared("1999/s", Algorithm.TOKEN_BUCKET).largestBatch(1)).isOne();
    assertThat(shared("90000/s", Algorithm.TOKEN_BUCKET).largestBatch(3)).isEqualTo(30);
    assertThat(shared("90000/s", Algorithm.LEAKY_BUCKET).largestBatch(1)).isZero();
  }
}
