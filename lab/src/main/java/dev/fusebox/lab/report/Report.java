package dev.fusebox.lab.report;

import java.util.List;

/**
 * A report, ready for {@link TerminalReport}, {@link MarkdownReport} or {@link HtmlReport}.
 *
 * @param subtitle one line under the title, such as what was examined and when; may be empty
 */
public record Report(String title, String subtitle, Verdict verdict, List<Section> sections) {
  public Report {
    sections = List.copyOf(sections);
  }
}
