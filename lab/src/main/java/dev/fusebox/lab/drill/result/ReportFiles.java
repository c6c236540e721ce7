package dev.fusebox.lab.drill.result;

import dev.fusebox.control.Json;
import dev.fusebox.lab.report.HtmlReport;
import dev.fusebox.lab.report.MarkdownReport;
import dev.fusebox.lab.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a result in every form, each under a fixed name. */
public final class ReportFiles {
  public static final String HTML = "report.html";
  public static final String JSON = "report.json";
  public static final String MARKDOWN = "report.md";
  public static final String JUNIT = "junit.xml";

  private ReportFiles() {}

  /** Writes the four files into a folder that exists, in place of any earlier ones. */
  public static void write(DrillResult result, Report report, Path folder) throws IOException {
    Files.writeString(folder.resolve(JSON), Json.pretty(result) + "\n");
    Files.writeString(folder.resolve(JUNIT), JunitXml.render(result));
    Files.writeString(folder.resolve(MARKDOWN), MarkdownReport.render(report));
    Files.writeString(folder.resolve(HTML), HtmlReport.render(report));
  }
}
