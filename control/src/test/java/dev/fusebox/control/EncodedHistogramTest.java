package dev.fusebox.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodedHistogramTest {
  private final Random random = new Random(7);

  @Test
  void hdrHistogramReadsItsJsonAndSoDoesFusebox() throws DataFormatException {
    Histogram extremes = new Histogram(2);
    extremes.recordValue(0);
    extremes.recordValueWithCount(Long.MAX_VALUE - 1, Long.MAX_VALUE - 1);
    for (Histogram histogram : List.of(randomHistogram(), new Histogram(2), extremes)) {
      String json = Json.write(EncodedHistogram.of(histogram));

      assertThat(Histogram.fromString(Json.read(json, String.class))).isEqualTo(histogram);
      assertThat(Json.read(json, EncodedHistogram.class).decode()).isEqualTo(histogram);
    }
  }

  @Test
  void addingLosesNothing() {
    for (int round = 0; round < 200; round++) {
      Histogram first = randomHistogram();
      Histogram second = randomHistogram();
      List<EncodedHistogram> parts =
          List.of(EncodedHistogram.of(first), EncodedHistogram.EMPTY, EncodedHistogram.of(second));
      first.add(second);

      assertThat(EncodedHistogram.sum(parts)).isEqualTo(first);
    }
  }

  @Test
  void aHistogramWithNoValuesIsEmptyWhateverItsRange() {
    assertThat(EncodedHistogram.of(new Histogram(1_000_000, 2)).isEmpty()).isTrue();
    assertThat(EncodedHistogram.EMPTY.summary()).isEqualTo(Latency.NONE);
    assertThat(Latency.of(EncodedHistogram.sum(List.of()))).isEqualTo(Latency.NONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "AQ==", "BQEAAQUBAAEFAQAB", "HISTFAAAACl42pNpmSzMwMDA"})
  void aMalformedEncodingIsRefused(String base64) {
    assertThatThrownBy(() -> Json.read('"' + base64 + '"', EncodedHistogram.class))
        .hasMessageContaining("not an encoded HdrHistogram");
  }

  private Histogram randomHistogram() {
    Histogram histogram = new Histogram(2);
    int highestPower = random.nextInt(1, 41);
    for (int i = random.nextInt(300); i >= 0; i--) {
      histogram.recordValue((long) Math.pow(2, random.nextDouble() * highestPower));
    }
    return histogram;
  }
}
