package dev.fusebox.lab.report;

/** A table's cell. */
public record Cell(String text, Tone tone) {
  public static Cell of(String text) {
    return new Cell(text, Tone.PLAIN);
  }

  public static Cell good(String text) {
    return new Cell(text, Tone.GOOD);
  }

  public static Cell bad(String text) {
    return new Cell(text, Tone.BAD);
  }

  public static Cell muted(String text) {
    return new Cell(text, Tone.MUTED);
  }
}
