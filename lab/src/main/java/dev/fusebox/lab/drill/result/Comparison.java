package dev.fusebox.lab.drill.result;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Json;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.Cell;
import dev.fusebox.lab.report.Table;
import dev.fusebox.lab.report.Tone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A run beside an earlier run of the same drill. It informs, and never changes the verdict. */
public final class Comparison {
  private static final long MAX_BYTES = 64L << 20;

  private Comparison() {}

  /** Reads a JSON report, or the one in a folder that {@code --out} wrote. */
  public static DrillResult read(Path path) {
    Path file = Files.isDirectory(path) ? path.resolve(ReportFiles.JSON) : path;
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
      return Json.read(tree.toString(), DrillResult.class);
    } catch (IOException e) {
      throw new IllegalArgumentException(file + ": cannot be read as a drill's JSON report", e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }

  static List<Block> blocks(DrillResult earlier, DrillResult now) {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Heading("Compared with the run of " + earlier.startedAt()));
    if (!earlier.name().equals(now.name())) {
      blocks.add(new Block.Paragraph("That was another drill: " + earlier.name(), Tone.WARN));
    }
    Table.Builder table = Table.of("What", "Then", "Now", "Change");
    boolean worse = earlier.verdict() == Verdict.PASSED && now.verdict() != Verdict.PASSED;
    table.row(
        "Verdict",
        earlier.verdict().label(),
        now.verdict().label(),
        worse ? Cell.bad("worse") : "");
    Map<String, Criterion.Status> before = new HashMap<>();
    earlier.criteria().forEach(criterion -> before.put(criterion.id(), criterion.status()));
    for (Criterion criterion : now.criteria()) {
      Criterion.Status then = before.get(criterion.id());
      if (then != null && then != criterion.status()) {
        table.row(
            criterion.text(),
            then.word(),
            criterion.status().word(),
            change(then, criterion.status()));
      }
    }
    Map<String, Measurement> figures = figures(earlier);
    for (Measurement figure : figures(now).values()) {
      Measurement then = figures.get(figure.id());
      if (then != null) {
        table.row(figure.label(), then.text(), figure.text(), change(then.value(), figure.value()));
      }
    }
    blocks.add(table.build());
    return blocks;
  }

  private static Map<String, Measurement> figures(DrillResult result) {
    Map<String, Measurement> figures = new LinkedHashMap<>();
    result.measurements().forEach(figure -> figures.put(figure.id(), figure));
    for (PhaseSummary phase : result.phases()) {
      Double p99 = phase.latency().p99();
      if (p99 != null) {
        String label = "p99 in " + phase.name();
        figures.put(label, new Measurement(label, label, p99, "ms"));
      }
    }
    return figures;
  }

  private static Cell change(Criterion.Status then, Criterion.Status now) {
    if (now == Criterion.Status.FAILED) {
      return Cell.bad("newly failed");
    }
    return then == Criterion.Status.FAILED && now == Criterion.Status.PASSED
        ? Cell.good("fixed")
        : Cell.of("");
  }

  private static String change(double then, double now) {
    return then == 0 || then == now
        ? ""
        : String.format(Locale.ROOT, "%+.0f%%", 100 * (now - then) / then);
  }
}
