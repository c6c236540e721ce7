package dev.fusebox.lab.load;

import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Text that changes with each request: {@code {{n}}} counts from 1, {@code {{n:50}}} goes from 1 to
 * 50 and starts again, and {@code {{uuid}}} is random. Other braces are left as they are.
 */
final class Template {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{\\{ *(?:n(?: *: *(\\d{1,9}))?|(uuid)) *}}", Pattern.CASE_INSENSITIVE);

  private final String text;
  private final boolean constant;

  private Template(String text, boolean constant) {
    this.text = text;
    this.constant = constant;
  }

  static Template parse(String text) {
    var found = PLACEHOLDER.matcher(text).results().toList();
    for (MatchResult placeholder : found) {
      if (placeholder.group(1) != null && Integer.parseInt(placeholder.group(1)) == 0) {
        throw new IllegalArgumentException("{{n:0}} has no values; write {{n:100}}, for example");
      }
    }
    return new Template(text, found.isEmpty());
  }

  boolean isConstant() {
    return constant;
  }

  /** The text for the request with this index, which starts at zero. */
  String fill(long index) {
    return constant ? text : PLACEHOLDER.matcher(text).replaceAll(found -> value(found, index));
  }

  private static String value(MatchResult placeholder, long index) {
    if (placeholder.group(2) != null) {
      return UUID.randomUUID().toString();
    }
    String cycle = placeholder.group(1);
    return Long.toString(1 + (cycle == null ? index : index % Long.parseLong(cycle)));
  }
}
