package dev.fusebox.control.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Compares names the way people mean them, and words the message when one is wrong. */
public final class Names {
  private static final int LONGEST_QUOTE = 80;

  private Names() {}

  /** The name without letter case, spaces, hyphens or underscores. */
  public static String canonical(String name) {
    return squeezed(name).replace("-", "").replace("_", "");
  }

  /** The known name that {@code typed} most likely meant, if any is close. */
  public static Optional<String> nearest(String typed, Collection<String> known) {
    String wanted = canonical(typed);
    String best = null;
    int bestDistance = Integer.MAX_VALUE;
    for (String name : known) {
      String candidate = canonical(name);
      int tolerance = Math.min(8, Math.max(2, candidate.length() / 3));
      int distance = new LevenshteinDistance(tolerance).apply(wanted, candidate);
      if (distance < 0 && wanted.length() >= 3 && candidate.contains(wanted)) {
        distance = tolerance + 1;
      }
      if (distance >= 0 && distance < bestDistance) {
        best = name;
        bestDistance = distance;
      }
    }
    return Optional.ofNullable(best);
  }

  /** The end of a message about a wrong name: the nearest right one, or else all of them. */
  public static String hint(String typed, Collection<String> known) {
    return nearest(typed, known)
        .map(name -> "did you mean '" + name + "'?")
        .orElseGet(() -> "expected one of: " + String.join(", ", known));
  }

  /** The constant that {@code typed} names, by {@link #canonical}. */
  public static <E extends Enum<E>> E constant(String typed, Class<E> type) {
    List<String> known = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      if (canonical(constant.name()).equals(canonical(typed))) {
        return constant;
      }
      known.add(constant.name());
    }
    throw new IllegalArgumentException(quote(typed) + " is not known; " + hint(typed, known));
  }

  /** A user's text in quotes for a message: on one line, and cut short if it is long. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < Math.min(text.length(), LONGEST_QUOTE); i++) {
      quoted.append(Character.isISOControl(text.charAt(i)) ? ' ' : text.charAt(i));
    }
    return quoted.append(text.length() > LONGEST_QUOTE ? "...'" : "'").toString();
  }

  /** The text in lower case, without spaces of any kind. */
  public static String squeezed(String text) {
    return withoutSpaces(text).toLowerCase(Locale.ROOT);
  }

  static String withoutSpaces(String text) {
    StringBuilder kept = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isWhitespace(c) && !Character.isSpaceChar(c)) {
        kept.append(c);
      }
    }
    return kept.toString();
  }
}
