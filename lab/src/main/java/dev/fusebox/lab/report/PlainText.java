package dev.fusebox.lab.report;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps a user's text from being taken for anything else by a terminal or a shell. */
public final class PlainText {
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]+");

  private static final Pattern BARE_WORD = Pattern.compile("\\w[\\w.,:/%=#-]*");

  private PlainText() {}

  /** The text on one line, safe to print on a terminal. */
  public static String line(String text) {
    return CONTROLS.matcher(text).replaceAll(" ");
  }

  /** The text as one word of a shell command: in quotes, unless it needs none. */
  public static String shellWord(String text) {
    return BARE_WORD.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  public static Stream<String> lines(String text) {
    return text.lines().map(PlainText::line);
  }
}
