package dev.fusebox.lab.plan.input;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import dev.fusebox.control.text.Rate;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Figure.Unit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.numbers.fraction.BigFraction;

/** Reads the quantities of a plan file as people write them. None may be negative. */
final class Quantities {
  private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}(,\\d{3}){1,12}(\\.\\d+)?");
  private static final Pattern SCALED = Pattern.compile("(.+?)(k|m|e\\+?\\d{1,2})");
  private static final Pattern SIZE = Pattern.compile("(.*[\\d.])(?:([kmgtp])(i?))?(?:b|bytes?)");

  private Quantities() {}

  /** {@code 20000000}, {@code 20,000,000} or {@code 20M}. */
  static Figure count(String text) {
    return Figure.of(fraction(amount(text)), Unit.COUNT);
  }

  static Figure whole(String text) {
    Figure count = count(text);
    if (count.exceeds(count.roundedDown())) {
      throw new IllegalArgumentException(Names.quote(text) + " is not a whole number");
    }
    return count;
  }

  /** {@code 1.1} or {@code 1.1x}. A comma here could be a decimal one, so it is refused. */
  static Figure factor(String text) {
    return Figure.of(fraction(plain(Names.squeezed(text).replaceFirst("[x×]$", ""))), Unit.COUNT);
  }

  /** {@code 90%}, or a fraction below 1. It may be over 100%. */
  static Figure ratio(String text) {
    String typed = Names.squeezed(text);
    if (typed.endsWith("%")) {
      BigDecimal percent = plain(typed.substring(0, typed.length() - 1));
      return Figure.of(fraction(percent).divide(100), Unit.SHARE);
    }
    BigDecimal share = plain(typed);
    if (share.compareTo(BigDecimal.ONE) >= 0) {
      throw new IllegalArgumentException(
          Names.quote(text) + " has no unit; write a percentage, such as 90%");
    }
    return Figure.of(fraction(share), Unit.SHARE);
  }

  /** A ratio of at most 100%. */
  static Figure share(String text) {
    Figure share = ratio(text);
    if (share.exceeds(Figure.ALL)) {
      throw new IllegalArgumentException(Names.quote(text) + " is more than 100%");
    }
    return share;
  }

  /** {@code 4000/s}, {@code 240k/m} or {@code 0}. */
  static Figure rate(String text) {
    int slash = text.indexOf('/');
    if (slash < 0 && text.strip().equals("0")) {
      return Figure.NO_RATE;
    }
    if (slash < 0) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a rate; write it like 4000/s or 240000/m");
    }
    BigFraction count = fraction(amount(text.substring(0, slash)));
    Rate one = Rate.parse("1" + text.substring(slash));
    return Figure.of(count.multiply(BigFraction.of(1_000_000_000L, one.periodNanos())), Unit.RATE);
  }

  /** {@code 2kB} is 2,000 bytes and {@code 1KiB} is 1,024. */
  static Figure size(String text) {
    Matcher size = SIZE.matcher(brief(text));
    if (!size.matches()) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a size; write it like 512B, 2kB, 1KiB or 4TB");
    }
    int power = size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2)) + 1;
    BigInteger unit = BigInteger.valueOf("i".equals(size.group(3)) ? 1024 : 1000).pow(power);
    return Figure.of(fraction(amount(size.group(1))).multiply(unit), Unit.BYTES);
  }

  static Figure seconds(String text) {
    return Figure.of(BigFraction.of(Durations.parse(text).toNanos(), 1_000_000_000L), Unit.SECONDS);
  }

  static Figure days(String text) {
    return Figure.of(seconds(text).value().divide(86_400), Unit.DAYS);
  }

  private static BigDecimal amount(String text) {
    String typed = brief(text);
    int zeros = 0;
    Matcher scaled = SCALED.matcher(typed);
    if (scaled.matches()) {
      typed = scaled.group(1);
      zeros =
          switch (scaled.group(2)) {
            case "k" -> 3;
            case "m" -> 6;
            default -> Integer.parseInt(scaled.group(2).substring(1));
          };
    }
    return plain(GROUPED.matcher(typed).matches() ? typed.replace(",", "") : typed)
        .movePointRight(zeros);
  }

  private static String brief(String text) {
    if (text.length() > 80) {
      throw new IllegalArgumentException(Names.quote(text) + " is too long for a number");
    }
    return Names.squeezed(text);
  }

  private static BigDecimal plain(String text) {
    BigDecimal number = Numbers.parse(text);
    if (number.signum() < 0) {
      throw new IllegalArgumentException("cannot be negative");
    }
    return number;
  }

  private static BigFraction fraction(BigDecimal number) {
    return BigFraction.of(number.unscaledValue(), BigInteger.TEN.pow(number.scale()));
  }
}
