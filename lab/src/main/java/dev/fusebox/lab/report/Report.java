package dev.fusebox.lab.report;

import dev.fusebox.lab.report.render.HtmlReport;
import dev.fusebox.lab.report.render.MarkdownReport;
import dev.fusebox.lab.report.render.TerminalReport;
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
