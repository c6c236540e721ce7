package dev.fusebox.lab.drill.result;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Json;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.render.HtmlReport;
import dev.fusebox.lab.report.render.MarkdownReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A result on disk: every form under a fixed name, of which the JSON can be read back. */
public final class ReportFiles {
  public static final String HTML = "report.html";
  public static final String JSON = "report.json";
  public static final String MARKDOWN = "report.md";
  public static final String JUNIT = "junit.xml";

  private static final long MAX_BYTES = 64L << 20;

  private ReportFiles() {}

  /** Writes the four files into a folder that exists, in place of any earlier ones. */
  public static void write(DrillResult result, Report report, Path folder) throws IOException {
    write(result, JunitXml.render(result), report, folder);
  }

  /** The same for any result that can be written as JSON. */
  public static void write(Object result, String junitXml, Report report, Path folder)
      throws IOException {
    Files.writeString(folder.resolve(JSON), Json.pretty(result) + "\n");
    Files.writeString(folder.resolve(JUNIT), junitXml);
    Files.writeString(folder.resolve(MARKDOWN), MarkdownReport.render(report));
    Files.writeString(folder.resolve(HTML), HtmlReport.render(report));
  }

  /** Reads a JSON report, or the one in a folder that {@link #write} filled. */
  public static DrillResult read(Path path) {
    Path file = Files.isDirectory(path) ? path.resolve(JSON) : path;
    try {
      if (!Files.exists(file)) {
        throw new IllegalArgumentException("no such file");
      }
      if (Files.size(file) > MAX_BYTES) {
        throw new IllegalArgumentException("larger than 64 MiB, so not a drill's report");
      }
      JsonNode tree = Json.mapper().readTree(file.toFile());
      if (tree.path("version").asInt() > DrillResult.VERSION) {
        throw new IllegalArgumentException("a later release wrote it; use a newer Fusebox");
      }
      if (!Stream.of("kind", "name", "verdict", "startedAt", "criteria", "measurements", "phases")
          .allMatch(tree::hasNonNull)) {
        throw new IllegalArgumentException("not the JSON report of a drill");
      }
      return Json.mapper().treeToValue(tree, DrillResult.class);
    } catch (IOException e) {
      throw new IllegalArgumentException(file + ": cannot be read as a drill's JSON report", e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }
}
