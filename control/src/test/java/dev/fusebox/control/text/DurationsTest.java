package dev.fusebox.control.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "250ms, PT0.25S",
    "1.5s, PT1.5S",
    "2m, PT2M",
    "1h, PT1H",
    "1d, PT24H",
    "0, PT0S",
    "' 250 MS ', PT0.25S",
    "1h 30min, PT1H30M",
    "5 Seconds, PT5S",
    "pt10s, PT10S",
    ".5s, PT0.5S",
    "1ns, PT0.000000001S"
  })
  void readsWhatPeopleWrite(String text, Duration expected) {
    assertThat(Durations.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "500, has no unit",
    "1m30, has no unit",
    "-1s, negative",
    "PT-1S, negative",
    "'', not a duration",
    "s, not a duration",
    "5 weeks, not a duration",
    "'1,5s', not a duration",
    "1.2.3s, not a duration",
    "9223372036854775807ms, 100 years",
    "P99999999999D, 100 years",
    "0.5ns, finer than"
  })
  void saysWhyItRefuses(String text, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Durations.parse(text))
        .withMessageContaining(why);
  }

  @Test
  void readsBackWhatItWrites() {
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      Duration duration = Duration.ofNanos(random.nextLong(1L << random.nextInt(1, 61)));
      assertThat(Durations.parse(Durations.format(duration))).isEqualTo(duration);
    }
  }

  @Test
  void aHugeDurationDoesNotWrapInNanoseconds() {
    assertThat(Durations.nanos(Duration.ofMillis(Long.MAX_VALUE)))
        .isEqualTo(Durations.MAX.toNanos());
  }
}
