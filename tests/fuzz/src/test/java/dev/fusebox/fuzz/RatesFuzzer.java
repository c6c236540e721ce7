package dev.fusebox.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.text.Rate;

/** A rate that is accepted is above zero, and survives being written and read again. */
public final class RatesFuzzer {
  private RatesFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Parsing.attempt(() -> Rate.parse(Parsing.text(input)))
        .ifPresent(
            rate -> {
              assertThat(rate.perSecond()).isPositive().isFinite();
              assertThat(Rate.parse(rate.toString())).isEqualTo(rate);
            });
  }
}
