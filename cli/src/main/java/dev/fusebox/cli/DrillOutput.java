package dev.fusebox.cli;

import dev.fusebox.cli.shared.Printer;
import dev.fusebox.lab.drill.result.DrillReport;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.ReportFiles;
import dev.fusebox.lab.drill.result.Webhook;
import dev.fusebox.lab.report.PlainText;
import dev.fusebox.lab.report.Report;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a drill's result goes: the terminal, a folder of reports, a webhook. */
final class DrillOutput {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      order = 80,
      description = "Write report.html, report.md, report.json and junit.xml there.")
  private @Nullable Path folder;

  @Option(
      names = "--compare",
      paramLabel = "FILE",
      order = 81,
      description = "An earlier run's report.json, or its folder.")
  private @Nullable Path earlierReport;

  @Option(
      names = "--webhook",
      paramLabel = "URL",
      order = 82,
      description =
          "Post a summary there. Also FUSEBOX_WEBHOOK; a bot's signing secret goes in FUSEBOX_WEBHOOK_SECRET.")
  private @Nullable String webhookUrl;

  @Option(
      names = "--webhook-format",
      paramLabel = "FORMAT",
      order = 83,
      description = "slack, feishu, dingtalk or json, if the URL's host does not tell.")
  private Webhook.@Nullable Format webhookFormat;

  @Mixin private Printer printer = new Printer();

  private @Nullable DrillResult earlier;
  private @Nullable Webhook webhook;

  /** Finds what is wrong with these options before the drill, not after it. */
  void prepare() {
    if (earlierReport != null) {
      earlier = ReportFiles.read(earlierReport);
    }
    String url = webhookUrl != null ? webhookUrl : variable("FUSEBOX_WEBHOOK");
    try {
      webhook =
          url == null ? null : new Webhook(url, webhookFormat, variable("FUSEBOX_WEBHOOK_SECRET"));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("--webhook: " + e.getMessage(), e);
    }
    if (folder != null) {
      OutFolder.prepare(folder);
    }
  }

  /** Goes to standard error, so that the report or JSON can be piped. */
  void progress(String line) {
    System.err.println(line);
  }

  /** Hands the result out, and gives the exit status. A webhook's failure does not change it. */
  int deliver(DrillResult result) throws IOException, InterruptedException {
    Report report = DrillReport.of(result, earlier);
    progress("");
    printer.print(result, () -> printer.report(report));
    if (folder != null) {
      ReportFiles.write(result, report, folder);
      progress(PlainText.line("The report is in " + folder.resolve(ReportFiles.HTML)));
    }
    if (result.verdict() == DrillResult.Verdict.COULD_NOT_RUN) {
      progress(PlainText.line("fusebox: " + result.conclusion()));
    }
    if (webhook != null) {
      try {
        webhook.post(result);
      } catch (IOException e) {
        printer.warn("the webhook was not told: " + e.getMessage());
      }
    }
    return result.verdict().exitStatus();
  }

  private static @Nullable String variable(String name) {
    String value = System.getenv(name);
    return value == null || value.isBlank() ? null : value;
  }
}
