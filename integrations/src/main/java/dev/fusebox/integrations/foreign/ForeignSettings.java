package dev.fusebox.integrations.foreign;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Rate;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a library's settings under Fusebox's keys, and in its notation. */
public final class ForeignSettings {
  /** The digits that a float holds, so that 0.3 times 100 reads 30. */
  private static final MathContext DIGITS = MathContext.DECIMAL32;

  private final Map<String, String> values = new LinkedHashMap<>();
  private final Map<String, Integer> sections = new HashMap<>();
  private String prefix = "";

  /** Starts a guard's section. A second one of the same kind is {@code rateLimited.2}. */
  public ForeignSettings section(String kind) {
    int number = sections.merge(kind, 1, Integer::sum);
    prefix = number == 1 ? kind + "." : kind + "." + number + ".";
    return this;
  }

  public ForeignSettings put(String attribute, Object value) {
    values.put(
        prefix + attribute,
        value instanceof Duration duration ? Durations.format(duration) : text(value));
    return this;
  }

  public Map<String, String> values() {
    return values;
  }

  /** A rate, such as {@code 100/s} or {@code 5/10s}. */
  public static String rate(Number permits, Duration period) {
    String written = text(permits) + "/" + Durations.format(period);
    Rate rate = parse(written);
    return rate == null ? written : rate.toString();
  }

  /** A limiter's figures; none for a rate that {@link Rate} cannot hold, such as zero. */
  public static List<LimiterStats> limiter(String rate, String algorithm) {
    return parse(rate) == null
        ? List.of()
        : List.of(new LimiterStats(rate, algorithm, false, null, 0, 0));
  }

  /** A breaker's window, as the reason for its opening. */
  public static String describe(BreakerStats window) {
    return "of %d calls, %d%% failed and %d%% were slow"
        .formatted(window.calls(), Math.round(window.failureRate()), Math.round(window.slowRate()));
  }

  /** A share of some calls, in per cent. */
  public static double percent(long part, long calls) {
    return calls == 0 ? 0 : Math.min(100, 100.0 * part / calls);
  }

  private static @Nullable Rate parse(String rate) {
    try {
      return Rate.parse(rate);
    } catch (IllegalArgumentException outOfRange) {
      return null;
    }
  }

  private static String text(Object value) {
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      if (Double.isFinite(number)) {
        BigDecimal exact = BigDecimal.valueOf(number);
        return (number == Math.rint(number) ? exact : exact.round(DIGITS))
            .stripTrailingZeros()
            .toPlainString();
      }
    }
    return value.toString();
  }
}
