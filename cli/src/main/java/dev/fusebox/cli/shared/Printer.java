package dev.fusebox.cli.shared;

import dev.fusebox.control.Json;
import dev.fusebox.lab.report.PlainText;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.render.TerminalReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;

/**
 * A command's output, for people or for programs. An application's text cannot steer a terminal.
 */
public final class Printer {
  @Option(names = "--json", order = 100, description = "Print JSON, for programs.")
  private boolean json;

  /** Whether JSON was asked for. */
  public boolean json() {
    return json;
  }

  /** Prints the value if JSON was asked for, and otherwise runs the code that words it. */
  public void print(Object value, Runnable forPeople) {
    if (json) {
      System.out.println(Json.pretty(value));
    } else {
      forPeople.run();
    }
  }

  /** Prints a drill's or a plan's report, in colour on a terminal. */
  public void report(Report report) {
    System.out.print(TerminalReport.render(report, Ansi.AUTO.enabled()));
  }

  public void line(String text) {
    System.out.println(PlainText.line(text));
  }

  /** Goes to standard error, so that it leaves JSON whole. */
  public void warn(String text) {
    System.err.println("fusebox: warning: " + PlainText.line(text));
  }

  /** Aligns rows in columns. No cell is wrapped or cut, since names and links get copied. */
  public void table(List<String> headers, List<List<String>> rows) {
    List<List<String>> all = new ArrayList<>(rows);
    all.add(0, headers);
    int[] widths = new int[headers.size()];
    all.forEach(row -> Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length())));
    for (List<String> row : all) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        text.append(StringUtils.rightPad(row.get(i), widths[i] + 2));
      }
      line(text.toString().stripTrailing());
    }
  }
}
