package dev.fusebox.control.text;

import java.util.List;

/** Yes or no as people write it: true, yes and on, or false, no and off, in any letter case. */
public final class Flags {
  private static final List<String> YES = List.of("true", "yes", "on");
  private static final List<String> NO = List.of("false", "no", "off");

  private Flags() {}

  /** Whether {@link #parse} can read the text. */
  public static boolean isFlag(String text) {
    String word = Names.squeezed(text);
    return YES.contains(word) || NO.contains(word);
  }

  /** Reads one of the six words. */
  public static boolean parse(String text) {
    if (!isFlag(text)) {
      throw new IllegalArgumentException("expected true or false, but found " + Names.quote(text));
    }
    return YES.contains(Names.squeezed(text));
  }
}
