package dev.fusebox.agent.settings;

import dev.fusebox.Bulkhead;
import dev.fusebox.Priority;
import dev.fusebox.RateLimited;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import dev.fusebox.control.text.Rate;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.StringJoiner;

/** What an attribute's text may be. Equal values tidy to equal text. */
enum ValueType {
  RATE,
  /** A duration that may be 0. */
  WAIT,
  /** A duration longer than 0. */
  DURATION,
  /** A duration longer than 0, or empty for none. */
  OPTIONAL_DURATION,
  /** A number of calls, or a duration. */
  WINDOW,
  POSITIVE,
  /** A whole number that may be 0. */
  COUNT,
  /** A number of permits. */
  PERMITS,
  /** From 1 to 100. */
  THRESHOLD,
  /** From 0 to 10,000. */
  PERCENT,
  FLAG,
  /** Binary class names, with commas between. */
  CLASSES,
  TEXT,
  ALGORITHM,
  ISOLATION,
  LEVEL;

  private static final int MAX_TEXT = 1000;

  /**
   * The value in its one written form.
   *
   * @throws IllegalArgumentException if the text is not of this type
   */
  String tidy(String typed) {
    String text = typed.strip();
    if (text.length() > MAX_TEXT) {
      throw new IllegalArgumentException("it is longer than 1,000 characters");
    }
    return switch (this) {
      case RATE -> Rate.parse(text).toString();
      case WAIT -> Durations.format(Durations.parse(text));
      case DURATION -> longerThanZero(text);
      case OPTIONAL_DURATION ->
          text.isEmpty() || text.equalsIgnoreCase("none") ? "" : longerThanZero(text);
      case WINDOW -> isCount(text) ? whole(text, 1, Integer.MAX_VALUE) : longerThanZero(text);
      case POSITIVE -> whole(text, 1, Integer.MAX_VALUE);
      case COUNT -> whole(text, 0, Integer.MAX_VALUE);
      case PERMITS -> whole(text, 1, Long.MAX_VALUE);
      case THRESHOLD -> whole(text.replace("%", ""), 1, 100);
      case PERCENT -> whole(text.replace("%", ""), 0, 10_000);
      case FLAG -> Boolean.toString(Flags.parse(text));
      case CLASSES -> classes(text);
      case ALGORITHM -> Names.constant(text, RateLimited.Algorithm.class).name();
      case ISOLATION -> Names.constant(text, Bulkhead.Isolation.class).name();
      case LEVEL -> Names.constant(text, Priority.Level.class).name();
      case TEXT -> text;
    };
  }

  static boolean isCount(String text) {
    return Numbers.end(text, text.startsWith("-") ? 1 : 0) == text.length();
  }

  private static String longerThanZero(String text) {
    Duration duration = Durations.parse(text);
    if (duration.isZero()) {
      throw new IllegalArgumentException("it must be longer than 0, such as 500ms");
    }
    return Durations.format(duration);
  }

  private static String whole(String text, long min, long max) {
    BigDecimal number = Numbers.parse(text).stripTrailingZeros();
    if (number.scale() > 0
        || number.compareTo(BigDecimal.valueOf(min)) < 0
        || number.compareTo(BigDecimal.valueOf(max)) > 0) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " must be a whole number "
              + (max >= Integer.MAX_VALUE && number.signum() <= 0
                  ? "of at least " + min
                  : "from " + min + " to " + max));
    }
    return Long.toString(number.longValueExact());
  }

  private static String classes(String text) {
    StringJoiner names = new StringJoiner(",");
    for (String name : text.split(",", -1)) {
      if (!name.isBlank()) {
        names.add(name.strip());
      }
    }
    return names.toString();
  }
}
