package dev.fusebox.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistributionTest {
  private final Random random = new Random(7);

  @Test
  void itsBucketsAndPercentilesAreThoseOfAnHdrHistogram() {
    for (int round = 0; round < 200; round++) {
      Histogram reference = randomHistogram();
      Distribution values = Distribution.of(reference);
      assertThat(values.toHistogram()).isEqualTo(reference);
      for (double percent : new double[] {50, 90, 99, 99.9, 100}) {
        assertThat(values.percentile(percent)).isEqualTo(reference.getValueAtPercentile(percent));
      }
    }
  }

  @Test
  void addingAndSubtractingLoseNothing() {
    for (int round = 0; round < 200; round++) {
      Histogram both = randomHistogram();
      Histogram second = randomHistogram();
      Distribution first = Distribution.of(both);
      both.add(second);
      Distribution sum = first.plus(Distribution.of(second));
      assertThat(sum).isEqualTo(Distribution.of(both));
      assertThat(Distribution.sum(List.of(first, Distribution.EMPTY, Distribution.of(second))))
          .isEqualTo(sum);
      assertThat(sum.minus(first)).isEqualTo(Distribution.of(second));
      assertThat(first.minus(sum)).isEqualTo(Distribution.EMPTY);
      assertThat(Json.read(Json.write(sum), Distribution.class)).isEqualTo(sum);
    }
  }

  @Test
  void theExtremesFit() {
    Distribution values = Distribution.builder().add(-1, 1).add(Long.MAX_VALUE, 1).build();
    assertThat(Distribution.builder().add(1, Long.MAX_VALUE).build().count())
        .isEqualTo(Long.MAX_VALUE);
    assertThat(Json.read(Json.write(Distribution.EMPTY), Distribution.class))
        .isEqualTo(Distribution.EMPTY);
    assertThat(values.percentile(50)).isZero();
    assertThat(values.percentile(100)).isEqualTo(Long.MAX_VALUE);
    assertThat(Distribution.EMPTY.summary()).isEqualTo(Latency.NONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"01", "0181", "0500", "05010001", "ffff0301", "01ffffffffffffffffff01"})
  void aMalformedEncodingIsRefused(String hex) {
    assertThatThrownBy(() -> Distribution.decode(HexFormat.of().parseHex(hex)))
        .hasMessageContaining("not an encoded histogram");
  }

  private Histogram randomHistogram() {
    Histogram histogram = new Histogram(2);
    for (int i = random.nextInt(300); i >= 0; i--) {
      histogram.recordValue((long) Math.pow(2, random.nextDouble() * 40));
    }
    return histogram;
  }
}
