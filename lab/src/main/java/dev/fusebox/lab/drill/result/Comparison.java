package dev.fusebox.lab.drill.result;

import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.Cell;
import dev.fusebox.lab.report.Table;
import dev.fusebox.lab.report.Tone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A run beside an earlier run of the same drill. It informs, and never changes the verdict. */
final class Comparison {

  private Comparison() {}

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
