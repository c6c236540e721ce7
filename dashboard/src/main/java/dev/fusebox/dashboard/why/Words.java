package dev.fusebox.dashboard.why;

import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.text.Numbers;
import java.math.BigDecimal;
import java.util.List;

/** Formats figures for use in a sentence. */
final class Words {
  private static final int MAX_NAMES = 3;

  private Words() {}

  /** With one decimal at most. */
  static String number(double value) {
    return Numbers.format(BigDecimal.valueOf(Math.round(value * 10), 1));
  }

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** In one unit, such as "45 s" or "3 min". */
  static String elapsed(long millis) {
    long seconds = Math.max(1, millis / 1000);
    return seconds < 120
        ? seconds + " s"
        : seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h";
  }

  /** Such as "5/s for each user". */
  static String limit(LimiterStats limiter) {
    return limiter.rate() + (limiter.per() == null ? "" : " for each " + limiter.per());
  }

  /** The first few, and how many more. */
  static String names(List<String> names) {
    int shown = Math.min(names.size(), MAX_NAMES);
    return String.join(", ", names.subList(0, shown))
        + (shown < names.size() ? " and " + (names.size() - shown) + " more" : "");
  }
}
