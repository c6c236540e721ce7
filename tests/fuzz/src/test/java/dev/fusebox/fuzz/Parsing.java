package dev.fusebox.fuzz;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Supplier;

/** What every parser promises: a result, or a refusal that says why. Anything else is a finding. */
public final class Parsing {
  private Parsing() {}

  public static String text(byte[] input) {
    return new String(input, StandardCharsets.UTF_8);
  }

  /** Empty if the parser refused. A subclass of the exception is a library's, and has leaked. */
  public static <T> Optional<T> attempt(Supplier<T> parser) {
    try {
      return Optional.of(parser.get());
    } catch (IllegalArgumentException e) {
      if (e.getClass() != IllegalArgumentException.class || e.getMessage() == null) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
