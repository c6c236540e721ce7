package dev.fusebox.lab.drill.result;

import static java.util.stream.Collectors.joining;

import dev.fusebox.lab.drill.result.Criterion.Status;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.Cell;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.Section;
import dev.fusebox.lab.report.Table;
import dev.fusebox.lab.report.Tone;
import dev.fusebox.lab.report.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays a result out as a document of four parts: scenario, criteria, measurements, conclusion. */
public final class DrillReport {
  private DrillReport() {}

  /** The document, with a comparison if an earlier run is given. */
  public static Report of(DrillResult result, @Nullable DrillResult earlier) {
    Tone tone =
        switch (result.verdict()) {
          case PASSED -> Tone.GOOD;
          case FAILED -> Tone.BAD;
          case COULD_NOT_RUN -> Tone.WARN;
        };
    return new Report(
        result.name(),
        "Began " + result.startedAt() + " and took " + Amounts.seconds(result.seconds()),
        new Verdict(tone, result.verdict().label(), result.conclusion()),
        List.of(
            new Section("Scenario", scenario(result)),
            Section.of("Criteria", criteria(result)),
            new Section("Measurements", measurements(result, earlier)),
            new Section("Conclusion", conclusion(result, tone))));
  }

  private static List<Block> scenario(DrillResult result) {
    Block sentences = new Block.Items(result.scenario(), false);
    if (result.phases().isEmpty()) {
      return List.of(sentences);
    }
    Table.Builder phases = Table.of("Phase", "Length", "Load", "In force");
    List<String> before = List.of();
    for (PhaseSummary phase : result.phases()) {
      phases.row(
          phase.name(),
          Amounts.seconds(phase.seconds()),
          phase.rate() > 0 ? Amounts.rate(phase.rate()) : "",
          !before.isEmpty() && before.equals(phase.conditions())
              ? Cell.muted("the same")
              : String.join("; ", phase.conditions()));
      before = phase.conditions();
    }
    return List.of(sentences, phases.build());
  }

  private static Block criteria(DrillResult result) {
    if (result.criteria().isEmpty()) {
      return new Block.Paragraph("None was judged.");
    }
    Table.Builder table = Table.of("Result", "Criterion", "Measured");
    for (Criterion criterion : result.criteria()) {
      table.row(
          new Cell(criterion.status().word(), tone(criterion)),
          criterion.text(),
          criterion.measured());
    }
    return table.build();
  }

  private static List<Block> measurements(DrillResult result, @Nullable DrillResult earlier) {
    List<Block> blocks = new ArrayList<>();
    if (!result.measurements().isEmpty()) {
      blocks.add(
          new Block.Figures(
              result.measurements().stream()
                  .map(m -> new Block.Fact(m.label(), m.text()))
                  .toList()));
    }
    blocks.addAll(DrillCharts.of(result));
    if (result.phases().stream().anyMatch(phase -> phase.requests() > 0)) {
      blocks.add(new Block.Heading("What the client saw"));
      blocks.add(clientTable(result));
    }
    if (result.phases().stream().anyMatch(phase -> !phase.targets().isEmpty())) {
      blocks.add(new Block.Heading("What the agents counted"));
      blocks.add(agentTable(result));
    }
    if (earlier != null) {
      blocks.addAll(Comparison.blocks(earlier, result));
    }
    return blocks.isEmpty() ? List.of(new Block.Paragraph("Nothing was measured.")) : blocks;
  }

  private static Table clientTable(DrillResult result) {
    Table.Builder table = Table.of("Phase", "Requests", "Answers", "p50", "p99", "Max");
    for (PhaseSummary phase : result.phases()) {
      table.row(
          phase.name(),
          phase.requests(),
          phase.answers().entrySet().stream()
              .map(answer -> answer.getValue() + " " + answer.getKey())
              .collect(joining(", ")),
          millis(phase.latency().p50()),
          millis(phase.latency().p99()),
          millis(phase.latency().max()));
    }
    return table.build();
  }

  private static Table agentTable(DrillResult result) {
    Table.Builder table =
        Table.of(
            "Phase",
            "Target",
            "Calls",
            "Failed",
            "Ignored",
            "Refused",
            "Fallbacks",
            "Retries",
            "Injected",
            "Sent");
    for (PhaseSummary phase : result.phases()) {
      for (PhaseSummary.Target target : phase.targets()) {
        table.row(
            phase.name(),
            target.name(),
            target.calls(),
            target.outcomes().failed() + target.outcomes().timedOut(),
            target.outcomes().ignored(),
            target.outcomes().refused(),
            target.fallbacks(),
            target.retries(),
            target.injected(),
            target.sent());
      }
    }
    return table.build();
  }

  private static List<Block> conclusion(DrillResult result, Tone tone) {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Paragraph(result.verdict().label() + ". " + result.conclusion(), tone));
    for (Status status : List.of(Status.FAILED, Status.WARNING)) {
      for (Criterion criterion : result.criteria(status)) {
        blocks.add(new Block.Heading(criterion.text()));
        blocks.add(
            new Block.Facts(
                List.of(
                    new Block.Fact("Measured", criterion.measured(), tone(criterion)),
                    new Block.Fact("Likely cause", String.valueOf(criterion.cause())),
                    new Block.Fact("What to check", String.valueOf(criterion.check())),
                    new Block.Fact("Criterion", criterion.id(), Tone.MUTED))));
      }
    }
    Knee knee = result.knee();
    if (knee != null && knee.command() != null) {
      blocks.add(new Block.Heading("To set the limit"));
      blocks.add(new Block.Code("sh", knee.command()));
    }
    return blocks;
  }

  private static Tone tone(Criterion criterion) {
    return switch (criterion.status()) {
      case PASSED -> Tone.GOOD;
      case FAILED -> Tone.BAD;
      case WARNING -> Tone.WARN;
      case SKIPPED -> Tone.MUTED;
    };
  }

  private static String millis(@Nullable Double millis) {
    return millis == null ? "" : Amounts.nanos(millis * 1e6);
  }
}
