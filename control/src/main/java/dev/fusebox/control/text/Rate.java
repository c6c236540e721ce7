package dev.fusebox.control.text;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.Duration;

/**
 * An exact rate: a whole number of permits in a period. {@code 600/m} keeps its minute, and {@code
 * 2.5/s} is 5 permits in 2 seconds.
 *
 * @param permits how many, at least 1
 * @param periodNanos in how long
 * @param statedPeriodNanos the period as it was written, which is shorter than {@code periodNanos}
 *     when the count has a fraction
 */
public record Rate(long permits, long periodNanos, long statedPeriodNanos) {
  private static final long MAX_PERMITS = 1_000_000_000_000_000L;

  public Rate {
    if (permits <= 0 || statedPeriodNanos <= 0 || periodNanos < statedPeriodNanos) {
      throw new IllegalArgumentException("a rate needs permits and a period above zero");
    }
  }

  /** A whole number of permits in a period. */
  public Rate(long permits, long periodNanos) {
    this(permits, periodNanos, periodNanos);
  }

  /** Reads {@code 100/s}, {@code 600/m}, {@code 5/10s} or {@code 0.5/s}. */
  public static Rate parse(String text) {
    String typed = Names.squeezed(text);
    int slash = typed.indexOf('/');
    if (slash <= 0 || slash == typed.length() - 1) {
      throw invalid(text, "write it like 100/s, 600/m or 5/10s");
    }
    BigDecimal count;
    long period;
    try {
      count = Numbers.parse(typed.substring(0, slash));
      String per = typed.substring(slash + 1);
      boolean bareUnit = Character.isLetter(per.charAt(0)) && per.charAt(0) != 'p';
      period = Durations.parse(bareUnit ? "1" + per : per).toNanos();
    } catch (IllegalArgumentException e) {
      throw invalid(text, String.valueOf(e.getMessage()));
    }
    if (count.signum() <= 0 || period == 0) {
      throw invalid(text, "the count and the period must be above zero");
    }
    BigInteger numerator = count.unscaledValue();
    BigInteger denominator = BigInteger.TEN.pow(count.scale());
    BigInteger common = numerator.gcd(denominator);
    BigInteger permits = numerator.divide(common);
    BigInteger whole = denominator.divide(common).multiply(BigInteger.valueOf(period));
    if (permits.compareTo(BigInteger.valueOf(MAX_PERMITS)) > 0
        || whole.compareTo(BigInteger.valueOf(Durations.MAX.toNanos())) > 0) {
      throw invalid(text, "the count has too many digits");
    }
    return new Rate(permits.longValue(), whole.longValue(), period);
  }

  /** The rate for display and estimates; limiters use the exact parts. */
  public double perSecond() {
    return permits * 1e9 / periodNanos;
  }

  /** The whole permits of one period as written, and at least 1: 99 for {@code 99.9/s}. */
  public long defaultBurst() {
    return Math.max(1, statedCount().longValue());
  }

  /** The rate as it was written, tidied. {@link #parse} reads it back exactly. */
  @Override
  public String toString() {
    String period = Durations.format(Duration.ofNanos(statedPeriodNanos));
    boolean one = period.charAt(0) == '1' && Character.isLetter(period.charAt(1));
    return Numbers.format(statedCount()) + "/" + (one ? period.substring(1) : period);
  }

  private BigDecimal statedCount() {
    long periods = periodNanos / statedPeriodNanos;
    BigDecimal count = BigDecimal.valueOf(permits);
    // Dividing makes kilobytes of garbage, and most counts are whole.
    return periods == 1 ? count : count.divide(BigDecimal.valueOf(periods), new MathContext(80));
  }

  private static IllegalArgumentException invalid(String text, String why) {
    return new IllegalArgumentException(Names.quote(text) + " is not a rate: " + why);
  }
}
