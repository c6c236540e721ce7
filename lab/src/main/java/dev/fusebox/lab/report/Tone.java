package dev.fusebox.lab.report;

import java.util.Locale;

/** What a piece of a report means to the reader. It chooses a colour, never the words. */
public enum Tone {
  PLAIN,
  GOOD,
  WARN,
  BAD,
  MUTED;

  public String cssClass() {
    return name().toLowerCase(Locale.ROOT);
  }
}
