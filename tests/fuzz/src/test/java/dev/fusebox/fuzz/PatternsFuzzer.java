package dev.fusebox.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.text.TargetPattern;
import java.util.List;

/** A pattern keeps its meaning when tidied, and never rules out a class whose method it matches. */
public final class PatternsFuzzer {
  private static final List<String> CLASSES = List.of("A", "a.B", "a.b.A$C");

  private PatternsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Parsing.attempt(() -> TargetPattern.parse(Parsing.text(input)))
        .ifPresent(PatternsFuzzer::check);
  }

  private static void check(TargetPattern pattern) {
    assertThat(TargetPattern.parse(pattern.toString())).isEqualTo(pattern);
    for (String type : CLASSES) {
      if (pattern.matches(type + "#ab(int,B[])")) {
        assertThat(pattern.mayMatchClass(type)).isTrue();
      }
    }
  }
}
