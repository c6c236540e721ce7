package dev.fusebox.lab.report;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Removes the characters with which text could move a cursor, start a line or reverse itself. */
public final class PlainText {
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]+");

  private PlainText() {}

  /** The text on one line, safe to print on a terminal. */
  public static String line(String text) {
    return CONTROLS.matcher(text).replaceAll(" ");
  }

  static Stream<String> lines(String text) {
    return text.lines().map(PlainText::line);
  }
}
