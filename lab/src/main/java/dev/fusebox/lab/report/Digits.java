package dev.fusebox.lab.report;

import dev.fusebox.control.text.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/**
 * Numbers as reports write them. A {@code DecimalFormat} would load the JDK's locale data first.
 */
public final class Digits {
  private static final Pattern THOUSANDS = Pattern.compile("(?<=\\d)(?=(?:\\d{3})+$)");

  private Digits() {}

  /** With commas between thousands, and up to so many decimals. */
  public static String grouped(BigDecimal value, int decimals) {
    String[] parts = Numbers.format(value.setScale(decimals, RoundingMode.HALF_UP)).split("\\.", 2);
    parts[0] = THOUSANDS.matcher(parts[0]).replaceAll(",");
    return String.join(".", parts);
  }

  /** The same, or the name of what is not a number. */
  public static String grouped(double value, int decimals) {
    return Double.isFinite(value)
        ? grouped(BigDecimal.valueOf(value), decimals)
        : Double.toString(value);
  }
}
