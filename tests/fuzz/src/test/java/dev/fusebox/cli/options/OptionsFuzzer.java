package dev.fusebox.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.fuzz.Parsing;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** The agent's argument is refused, or gives a port in range and tokens that fit in a header. */
public final class OptionsFuzzer {
  private OptionsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Parsing.attempt(() -> new OptionSources(Parsing.text(input), new Properties(), Map.of()))
        .filter(sources -> isUnset(sources, "host") && isUnset(sources, "tokenFile"))
        .flatMap(sources -> Parsing.attempt(() -> Options.read(sources, Path.of(""))))
        .ifPresent(
            options -> {
              assertThat(options.port()).isBetween(Options.NO_PORT, 65_535);
              assertThat(Objects.toString(options.token())).matches("[!-~]+");
            });
  }

  /** These options would look up a random host name, or open a random file. */
  private static boolean isUnset(OptionSources sources, String option) {
    return Parsing.attempt(() -> sources.find(option) == null).orElse(false);
  }
}
