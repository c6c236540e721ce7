package dev.fusebox.control.text;

/** Text in which {@code *} stands for any run of characters. Matching never backtracks. */
public final class Glob {
  private final String[] pieces;

  public Glob(String pattern) {
    pieces = pattern.split("\\*", -1); // String.split needs no regex for one escaped character.
  }

  public boolean matches(String text) {
    if (pieces.length == 1) {
      return text.equals(pieces[0]);
    }
    if (!text.startsWith(pieces[0])) {
      return false;
    }
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      int found = text.indexOf(pieces[i], at);
      if (found < 0) {
        return false;
      }
      at = found + pieces[i].length();
    }
    String last = pieces[pieces.length - 1];
    return text.length() - at >= last.length() && text.endsWith(last);
  }
}
