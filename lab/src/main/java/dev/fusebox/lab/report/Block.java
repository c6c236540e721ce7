package dev.fusebox.lab.report;

import java.util.List;

/** One piece of a section. */
public sealed interface Block
    permits Block.Heading,
        Block.Paragraph,
        Block.Items,
        Block.Facts,
        Block.Figures,
        Block.Code,
        Table,
        LineChart,
        BarChart {

  /** A heading inside a section. */
  record Heading(String text) implements Block {}

  /** Prose. A good, warning or bad tone sets it apart as a call-out. */
  record Paragraph(String text, Tone tone) implements Block {
    public Paragraph(String text) {
      this(text, Tone.PLAIN);
    }
  }

  /** A bulleted or numbered list. */
  record Items(List<String> items, boolean numbered) implements Block {}

  /** Labels with their values, one under another. */
  record Facts(List<Fact> facts) implements Block {}

  /** A few headline figures, which HTML shows as large tiles. Keep the values short. */
  record Figures(List<Fact> facts) implements Block {}

  /** Text to copy as it stands. {@code language} is a name such as "yaml", or empty. */
  record Code(String language, String text) implements Block {}

  /** An entry of {@link Facts} or {@link Figures}. */
  record Fact(String label, String value, Tone tone) {
    public Fact(String label, String value) {
      this(label, value, Tone.PLAIN);
    }
  }
}
