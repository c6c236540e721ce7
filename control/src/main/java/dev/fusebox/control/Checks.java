package dev.fusebox.control;

import dev.fusebox.control.text.Names;
import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The checks that requests share. Each returns what it was given, or says what is wrong. */
final class Checks {
  static final int MAX_TEXT = 1000;

  private Checks() {}

  static <T> T present(String field, @Nullable T value) {
    if (value == null) {
      throw new IllegalArgumentException(field + " is missing");
    }
    return value;
  }

  /** Required text, without the spaces around it. */
  static String text(String field, @Nullable String value) {
    return present(field, optionalText(field, value));
  }

  /** One line of text without the spaces around it, or null if there is none. */
  static @Nullable String optionalText(String field, @Nullable String value) {
    if (value == null || value.isBlank()) {
      return null;
    }
    String text = value.strip();
    if (text.length() > MAX_TEXT) {
      throw new IllegalArgumentException(field + " is longer than " + MAX_TEXT + " characters");
    }
    for (int i = 0; i < text.length(); i++) {
      // It goes into the log, where a line break would forge an entry.
      if (Character.isISOControl(text.charAt(i))) {
        throw new IllegalArgumentException(field + " must be one line, with no control characters");
      }
    }
    return text;
  }

  static String unknownField(String field, Collection<String> known) {
    return "unknown field; " + Names.hint(field, known);
  }

  static void percent(double percent) {
    if (!(percent >= 0 && percent <= 100)) {
      throw new IllegalArgumentException("percent must be from 0 to 100, not " + percent);
    }
  }

  static void lease(@Nullable Duration lease) {
    if (lease != null && (lease.isNegative() || lease.isZero())) {
      throw new IllegalArgumentException("for must be longer than 0");
    }
  }
}
