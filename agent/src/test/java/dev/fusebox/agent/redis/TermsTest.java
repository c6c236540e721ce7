package dev.fusebox.agent.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.agent.guard.limiter.LimiterSettings;
import dev.fusebox.control.text.Rate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TermsTest {
  private static Terms terms(String rate, Algorithm algorithm) {
    return new Terms(new LimiterSettings(Rate.parse(rate), algorithm, -1, 0, false, 1));
  }

  @ParameterizedTest
  @EnumSource
  void theSharesOfAllInstancesAddUpToNoMoreThanTheRate(Algorithm algorithm) {
    for (String rate : new String[] {"5/m", "0.5/s", "100/s", "7/d", "1000000000000/s"}) {
      for (int instances : new int[] {1, 2, 3, 7, 1000}) {
        Terms terms = terms(rate, algorithm);
        double sum = terms.share(instances).rate().perSecond() * instances;
        double least = terms.settings.windowed() ? 0.5 : 0.999;
        assertThat(sum / terms.settings.rate().perSecond()).isBetween(least, 1.000_001);
      }
    }
  }

  @Test
  void onlyHighRatesWithRoomToBurstAreTakenInBatches() {
    assertThat(terms("1999/s", Algorithm.TOKEN_BUCKET).largestBatch(1)).isOne();
    assertThat(terms("90000/s", Algorithm.TOKEN_BUCKET).largestBatch(3)).isEqualTo(30);
    assertThat(terms("90000/s", Algorithm.LEAKY_BUCKET).largestBatch(1)).isZero();
  }
}
