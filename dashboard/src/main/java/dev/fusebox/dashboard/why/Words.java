package dev.fusebox.dashboard.why;

import java.math.BigDecimal;
import java.util.List;

/** Figures as a sentence gives them. */
final class Words {
  private static final int MAX_NAMES = 3;

  private Words() {}

  /** With one decimal at most. */
  static String number(double value) {
    return BigDecimal.valueOf(Math.round(value * 10), 1).stripTrailingZeros().toPlainString();
  }

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** The first few, and how many more. */
  static String names(List<String> names) {
    int shown = Math.min(names.size(), MAX_NAMES);
    return String.join(", ", names.subList(0, shown))
        + (shown < names.size() ? " and " + (names.size() - shown) + " more" : "");
  }
}
