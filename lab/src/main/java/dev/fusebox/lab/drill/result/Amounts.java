package dev.fusebox.lab.drill.result;

import dev.fusebox.lab.report.Digits;
import java.math.BigDecimal;
import java.math.MathContext;

/** Measured amounts as people read them: three significant digits, but never a rounded count. */
public final class Amounts {
  private Amounts() {}

  public static String number(double value) {
    return Math.abs(value) >= 100 || !Double.isFinite(value)
        ? Digits.grouped(value, 0)
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  public static String rate(double perSecond) {
    return number(perSecond) + "/s";
  }

  /** From a share between 0 and 1. */
  public static String percent(double share) {
    return number(100 * share) + "%";
  }

  public static String nanos(double nanos) {
    return nanos >= 1e9 ? number(nanos / 1e9) + " s" : number(nanos / 1e6) + " ms";
  }

  public static String seconds(double seconds) {
    return nanos(seconds * 1e9);
  }

  /** Such as "1 call" or "1,200 calls". */
  public static String count(long count, String noun) {
    return number((double) count) + " " + (count == 1 ? noun : noun + "s");
  }
}
