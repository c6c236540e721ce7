package dev.fusebox.lab.plan;

import dev.fusebox.lab.plan.input.MeasuredInput;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.Demand;
import dev.fusebox.lab.plan.model.FailureStage;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Layer;
import dev.fusebox.lab.plan.model.Plan;
import dev.fusebox.lab.report.Cell;
import dev.fusebox.lab.report.PlainText;
import dev.fusebox.lab.report.Table;
import dev.fusebox.lab.report.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of a plan's report. */
final class PlanTables {
  private PlanTables() {}

  static Table layers(Assessment assessment) {
    Table.Builder table =
        Table.of("Layer", "What must fit", "Arithmetic", "Needs", "Has", "Verdict");
    for (Layer layer : assessment.layers) {
      Layer.Condition tightest = layer.tightest();
      table.row(
          layer.kind().title,
          tightest.what(),
          Cell.muted(tightest.need().working()),
          tightest.need(),
          tightest.capacity(),
          layer.holds() ? Cell.good("holds") : Cell.bad(tightest.shortfall() + " short"));
    }
    return table.build();
  }

  static Table highestPeaks(Assessment assessment) {
    Table.Builder table = Table.of("Layer", "Holds up to a peak of", "Arithmetic");
    for (Layer layer : assessment.layers) {
      layer
          .highestPeak(assessment.plan.traffic().peak())
          .ifPresent(peak -> table.row(layer.kind().title, peak, Cell.muted(peak.working())));
    }
    return table.build();
  }

  static Table jointFailure(Plan plan, List<FailureStage> stages) {
    Figure safeRate = plan.database().safeRate();
    List<String> headers = new ArrayList<>(List.of("Together", "Instances", "Demand", "Capacity"));
    if (safeRate != null) {
      headers.addAll(List.of("Database", "Safe rate"));
    }
    headers.add("Overloaded");
    Table.Builder table = Table.of(headers.toArray(String[]::new));
    for (FailureStage stage : stages) {
      Demand load = stage.load();
      List<Object> row = new ArrayList<>(List.of(stage.label(), load.instances()));
      List<String> overloaded = new ArrayList<>();
      row.addAll(List.of(against(stage.onApp(), load.capacity()), load.capacity()));
      if (stage.onApp().exceeds(load.capacity())) {
        overloaded.add("application");
      }
      if (safeRate != null) {
        row.addAll(List.of(against(stage.onDatabase(), safeRate), safeRate));
        if (stage.onDatabase().exceeds(safeRate)) {
          overloaded.add("database");
        }
      }
      row.add(
          overloaded.isEmpty() ? Cell.good("nothing") : Cell.bad(String.join(", ", overloaded)));
      table.row(row.toArray());
    }
    return table.build();
  }

  static Table arithmetic(Stream<NamedFigures.Line> lines) {
    Table.Builder table = Table.of("Figure", "Value", "Arithmetic");
    lines.forEach(
        line -> table.row(line.label(), line.figure(), Cell.muted(line.figure().working())));
    return table.build();
  }

  /** Alternatives side by side: for each layer, what it needs of what it has. */
  static Table comparison(String heading, Assessment planned, List<Alternative> alternatives) {
    List<Alternative> rows = new ArrayList<>(alternatives);
    rows.add(0, new Alternative("As planned", List.of(), "", planned));
    List<Layer.Kind> kinds =
        rows.stream()
            .flatMap(row -> row.assessment().layers.stream().map(Layer::kind))
            .distinct()
            .filter(kind -> tellsApart(kind, rows))
            .sorted()
            .toList();
    List<String> headers = new ArrayList<>(List.of(heading));
    kinds.forEach(kind -> headers.add(kind.title));
    headers.addAll(List.of("Fleet needed", "Verdict"));
    Table.Builder table = Table.of(headers.toArray(String[]::new));
    for (Alternative alternative : rows) {
      Assessment assessment = alternative.assessment();
      List<Object> row = new ArrayList<>(List.of(alternative.name()));
      for (Layer.Kind kind : kinds) {
        row.add(assessment.layer(kind).map(PlanTables::usage).orElse(Cell.of("")));
      }
      row.add(assessment.recommended.instances());
      row.add(assessment.holds() ? Cell.good("holds") : Cell.bad("fails"));
      table.row(row.toArray());
    }
    return table.build();
  }

  static Table costs(List<Alternative> ways) {
    Table.Builder table = Table.of("Way out", "What it costs", "To see its arithmetic");
    ways.forEach(
        way ->
            table.row(
                way.name(),
                way.cost(),
                Cell.muted(
                    way.changes().stream()
                        .map(change -> "--set " + PlainText.shellWord(change))
                        .collect(Collectors.joining(" ")))));
    return table.build();
  }

  static Table inputs(List<Plan.Input> inputs) {
    Table.Builder table = Table.of("Input", "Value", "Basis", "From");
    for (Plan.Input input : inputs) {
      table.row(
          input.key(),
          input.value(),
          input.measured() ? Cell.good("measured") : Cell.of("assumed"),
          Cell.muted(input.source().replace(MeasuredInput.PREFIX, "")));
    }
    return table.build();
  }

  /** A layer that holds, and is the same in every row, would only widen the table. */
  private static boolean tellsApart(Layer.Kind kind, List<Alternative> rows) {
    Set<Optional<Cell>> cells =
        rows.stream()
            .map(row -> row.assessment().layer(kind).map(PlanTables::usage))
            .collect(Collectors.toSet());
    return cells.size() > 1 || cells.iterator().next().orElseThrow().tone() == Tone.BAD;
  }

  private static Cell usage(Layer layer) {
    Layer.Condition tightest = layer.tightest();
    String text = tightest.need() + " of " + tightest.capacity();
    return layer.holds() ? Cell.of(text) : Cell.bad(text);
  }

  private static Cell against(Figure demand, Figure capacity) {
    return new Cell(demand.toString(), demand.exceeds(capacity) ? Tone.BAD : Tone.PLAIN);
  }
}
