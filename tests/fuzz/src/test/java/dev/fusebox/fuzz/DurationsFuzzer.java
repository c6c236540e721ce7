package dev.fusebox.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.text.Durations;
import java.time.Duration;

/** A duration that is accepted is in range, and survives being written and read again. */
public final class DurationsFuzzer {
  private DurationsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Parsing.attempt(() -> Durations.parse(Parsing.text(input)))
        .ifPresent(
            duration ->
                assertThat(duration)
                    .isBetween(Duration.ZERO, Durations.MAX)
                    .isEqualTo(Durations.parse(Durations.format(duration))));
  }
}
