package dev.fusebox.lab.audit.result;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.yaml.YamlWriter;
import dev.fusebox.lab.drill.result.ReportFiles;
import dev.fusebox.lab.report.JunitSuite;
import dev.fusebox.lab.report.PlainText;
import dev.fusebox.lab.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** An audit's result on disk: the reports, and the config file with the fixes that need no code. */
public final class AuditFiles {
  public static final String FIXES = "fixes.yaml";

  private AuditFiles() {}

  /** Writes the files into a folder that exists, in place of any earlier ones. */
  public static void write(AuditResult result, Report report, Path folder) throws IOException {
    ReportFiles.write(result, junitXml(result), report, folder);
    Files.writeString(folder.resolve(FIXES), fixes(result));
  }

  /**
   * A config file. Where findings ask for several timeouts on a dependency, it has the shortest.
   */
  public static String fixes(AuditResult result) {
    Map<String, Duration> timeouts = new TreeMap<>();
    StringBuilder text =
        new StringBuilder(
            "# Fixes from fusebox audit. Load them with the agent's option config=FILE.\n");
    for (Finding finding : result.findings()) {
      Duration timeout = finding.timeout();
      if (timeout != null) {
        timeouts.merge(
            finding.dependency(), timeout, (one, other) -> one.compareTo(other) < 0 ? one : other);
        text.append(PlainText.line("# Mends " + finding.id().id() + " in " + finding.request()))
            .append('\n');
      }
    }
    Map<String, Object> targets = new LinkedHashMap<>();
    timeouts.forEach(
        (target, timeout) -> targets.put(target, Map.of("timeout", Durations.format(timeout))));
    return text + YamlWriter.write(Map.of("targets", targets));
  }

  /** A test for each finding, for each request that has none, and for each thing not judged. */
  static String junitXml(AuditResult result) {
    JunitSuite suite = new JunitSuite("fusebox audit");
    for (Finding finding : result.findings()) {
      suite.failed(
          testName(finding),
          finding.seen(),
          String.join("\n", finding.lines())
              + "\nFix: "
              + finding.fix()
              + "\n"
              + finding.reproduce());
    }
    result
        .accepted()
        .forEach(finding -> suite.skipped(testName(finding), "Accepted. " + finding.seen()));
    boolean finished = result.verdict() != AuditResult.Verdict.COULD_NOT_RUN;
    for (AuditResult.Request request : result.requests()) {
      if (request.problem() != null) {
        suite.error(request.name(), request.problem());
      } else if (finished
          && result.findings().stream()
              .noneMatch(found -> found.request().equals(request.name()))) {
        suite.passed(request.name(), request.shown());
      }
      if (!request.notJudged().isEmpty()) {
        suite.skipped(request.name() + ": not judged", String.join(" ", request.notJudged()));
      }
    }
    if (!finished) {
      suite.error("the audit runs", result.conclusion());
    }
    return suite.render(result.seconds(), result.startedAt());
  }

  private static String testName(Finding finding) {
    return finding.request() + ": " + finding.id().id() + " on " + finding.dependency();
  }
}
