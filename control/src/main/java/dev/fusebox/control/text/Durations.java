package dev.fusebox.control.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;

/** Durations as text: {@code 250ms}, {@code 1.5s}, {@code 2m}, {@code 1h30m}, {@code PT10S}. */
public final class Durations {
  /** The longest duration. Two of them still add up within a {@code long} of nanoseconds. */
  public static final Duration MAX = Duration.ofDays(36_525);

  private static final int MAX_LENGTH = 64;
  private static final long MICROSECOND = 1_000;
  private static final long MILLISECOND = 1_000 * MICROSECOND;
  private static final long SECOND = 1_000 * MILLISECOND;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private Durations() {}

  /**
   * Reads a duration from zero to 100 years. Letter case and spaces do not matter. Only {@code 0}
   * may go without a unit.
   */
  public static Duration parse(String text) {
    String typed = Names.squeezed(text);
    if (typed.isEmpty() || typed.length() > MAX_LENGTH) {
      throw malformed(text);
    }
    if (typed.indexOf('-') >= 0) {
      throw new IllegalArgumentException(Names.quote(text) + ": a duration cannot be negative");
    }
    if (typed.equals("0")) {
      return Duration.ZERO;
    }
    BigDecimal nanos = typed.startsWith("p") ? iso(typed, text) : sumOfParts(typed, text);
    if (nanos.compareTo(BigDecimal.valueOf(MAX.toNanos())) > 0) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is too long: a duration is at most 100 years");
    }
    if (nanos.stripTrailingZeros().scale() > 0) {
      throw new IllegalArgumentException(Names.quote(text) + " is finer than a nanosecond");
    }
    return Duration.ofNanos(nanos.longValue());
  }

  /** The duration in its largest fitting unit. {@link #parse} reads it back exactly. */
  public static String format(Duration duration) {
    long nanos = nanos(duration);
    if (nanos == 0) {
      return "0s";
    } else if (nanos % DAY == 0) {
      return nanos / DAY + "d";
    } else if (nanos % HOUR == 0) {
      return nanos / HOUR + "h";
    } else if (nanos % MINUTE == 0) {
      return nanos / MINUTE + "m";
    } else if (nanos >= SECOND) {
      return Numbers.format(BigDecimal.valueOf(nanos, 9)) + "s";
    } else if (nanos >= MILLISECOND) {
      return Numbers.format(BigDecimal.valueOf(nanos, 6)) + "ms";
    } else if (nanos >= MICROSECOND) {
      return Numbers.format(BigDecimal.valueOf(nanos, 3)) + "us";
    }
    return nanos + "ns";
  }

  /** The duration in nanoseconds, held within 100 years either way so that it never overflows. */
  public static long nanos(Duration duration) {
    if (duration.compareTo(MAX) > 0) {
      return MAX.toNanos();
    }
    return duration.compareTo(MAX.negated()) < 0 ? -MAX.toNanos() : duration.toNanos();
  }

  private static BigDecimal iso(String typed, String text) {
    try {
      Duration duration = Duration.parse(typed);
      return BigDecimal.valueOf(duration.getSeconds())
          .movePointRight(9)
          .add(BigDecimal.valueOf(duration.getNano()));
    } catch (DateTimeParseException e) {
      throw malformed(text);
    }
  }

  private static BigDecimal sumOfParts(String typed, String text) {
    BigDecimal nanos = BigDecimal.ZERO;
    int at = 0;
    while (at < typed.length()) {
      int unitStart = Numbers.end(typed, at);
      int unitEnd = unitStart;
      while (unitEnd < typed.length() && Character.isLetter(typed.charAt(unitEnd))) {
        unitEnd++;
      }
      BigDecimal amount;
      try {
        amount = Numbers.parse(typed.substring(at, unitStart));
      } catch (IllegalArgumentException e) {
        throw malformed(text);
      }
      if (unitStart == typed.length()) {
        throw new IllegalArgumentException(
            Names.quote(text) + " has no unit; write " + typed + "ms or " + typed + "s");
      }
      long unit = unitNanos(typed.substring(unitStart, unitEnd), text);
      nanos = nanos.add(amount.multiply(BigDecimal.valueOf(unit)));
      at = unitEnd;
    }
    return nanos;
  }

  private static long unitNanos(String unit, String text) {
    return switch (unit) {
      case "ns", "nanos", "nanosecond", "nanoseconds" -> 1;
      case "us", "µs", "μs", "micros", "microsecond", "microseconds" -> MICROSECOND;
      case "ms", "millis", "millisecond", "milliseconds" -> MILLISECOND;
      case "s", "sec", "secs", "second", "seconds" -> SECOND;
      case "m", "min", "mins", "minute", "minutes" -> MINUTE;
      case "h", "hr", "hrs", "hour", "hours" -> HOUR;
      case "d", "day", "days" -> DAY;
      default -> throw malformed(text);
    };
  }

  private static IllegalArgumentException malformed(String text) {
    return new IllegalArgumentException(
        Names.quote(text) + " is not a duration; write it like 250ms, 1.5s, 2m, 1h or 1d");
  }
}
