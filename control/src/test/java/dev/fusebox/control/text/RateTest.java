package dev.fusebox.control.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RateTest {
  @ParameterizedTest
  @CsvSource({
    "100/s, 100, 1, 100, 100/s", "600/m, 600, 60, 600, 600/m", "5/10s, 5, 10, 5, 5/10s",
    "0.5/s, 1, 2, 1, 0.5/s", "99.9/s, 999, 10, 99, 99.9/s",
        "' 1_000 / MIN ', 1000, 60, 1000, 1000/m",
    "3/PT2S, 3, 2, 3, 3/2s"
  })
  void isExactAndKeepsItsPeriod(String text, long permits, long seconds, long burst, String tidy) {
    Rate rate = Rate.parse(text);

    assertThat(rate.permits()).isEqualTo(permits);
    assertThat(rate.periodNanos()).isEqualTo(seconds * 1_000_000_000);
    assertThat(rate.defaultBurst()).isEqualTo(burst);
    assertThat(rate).hasToString(tidy).isEqualTo(Rate.parse(tidy));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "100",
        "0/s",
        "-1/s",
        "NaN/s",
        "5/0s",
        "5/10",
        "/s",
        "1/",
        "1e999999999/s",
        "1,5/s",
        "99999999999999999999/s",
        "0.00000000000001/d"
      })
  void refusesWhatIsNotARate(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rate.parse(text))
        .withMessageContaining("is not a rate");
  }
}
