package dev.fusebox.control.text;

import java.math.BigDecimal;

/** Exact decimal numbers: digits, an optional point, and underscores to group them. */
public final class Numbers {
  private static final int MAX_LENGTH = 40;

  private Numbers() {}

  /** Reads {@code 12}, {@code -0.5} or {@code 20_000_000}. */
  public static BigDecimal parse(String text) {
    String number = Names.withoutSpaces(text);
    if (number.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(Names.quote(text) + " is too long for a number");
    }
    int start = number.startsWith("-") || number.startsWith("+") ? 1 : 0;
    if (end(number, start) < number.length()) {
      throw notANumber(text);
    }
    try {
      return new BigDecimal(number.replace("_", ""));
    } catch (NumberFormatException e) {
      throw notANumber(text);
    }
  }

  /** The index after the digits, points and underscores that begin at {@code start}. */
  public static int end(String text, int start) {
    int end = start;
    while (end < text.length() && "0123456789._".indexOf(text.charAt(end)) >= 0) {
      end++;
    }
    return end;
  }

  /** The number with no exponent and no trailing zeros. */
  public static String format(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  private static IllegalArgumentException notANumber(String text) {
    return new IllegalArgumentException(
        Names.quote(text) + " is not a number; write it like 1500, 1_500 or 0.25");
  }
}
