package dev.fusebox.lab.plan;

import dev.fusebox.lab.plan.NamedFigures.Topic;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.FailureStage;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Layer;
import dev.fusebox.lab.plan.model.Plan;
import dev.fusebox.lab.plan.model.Space;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.Block.Fact;
import dev.fusebox.lab.report.Block.Paragraph;
import dev.fusebox.lab.report.Cell;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.Section;
import dev.fusebox.lab.report.Table;
import dev.fusebox.lab.report.Tone;
import dev.fusebox.lab.report.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Puts a plan's report together. A section with nothing to say is left out. */
final class PlanReport {
  private final CapacityPlan result;
  private final Assessment assessment;
  private final Plan plan;
  private final List<NamedFigures.Line> ledger;
  private final List<FailureStage> stages;

  PlanReport(CapacityPlan result) {
    this.result = result;
    this.assessment = result.assessment;
    this.plan = assessment.plan;
    this.ledger = NamedFigures.of(assessment);
    this.stages = FailureStage.of(assessment);
  }

  Report report() {
    long measured = plan.inputs().stream().filter(Plan.Input::measured).count();
    List<Section> sections =
        Stream.of(
                new Section("Layers", layers()),
                new Section(plan.failure().given() ? "Joint failure" : "Load", jointFailure()),
                new Section("Access amplification", accesses()),
                new Section("Instances and connections", fleet()),
                new Section("Storage", storage()),
                new Section("Autoscaling", autoscaling()),
                new Section("Ways out", waysOut()),
                new Section("Scenarios", scenarios()),
                Section.of("Inputs", PlanTables.inputs(plan.inputs())),
                new Section("Overload runbook", runbook()),
                new Section("Fusebox settings", settings()))
            .filter(section -> !section.blocks().isEmpty())
            .toList();
    return new Report(
        "Capacity plan: " + plan.name(),
        "%s inputs measured, %s assumed".formatted(measured, plan.inputs().size() - measured),
        verdict(),
        sections);
  }

  private Verdict verdict() {
    Layer weakest = assessment.weakest();
    if (assessment.holds()) {
      return new Verdict(
          Tone.GOOD,
          "The plan holds",
          "As traffic grows, the first layer to break is %s, above a peak of %s."
              .formatted(weakest.kind().inProse(), assessment.highestPeak().roundedDown()));
    }
    StringBuilder summary =
        new StringBuilder(
            "The first layer to break is %s: it needs %s and has %s."
                .formatted(
                    weakest.kind().inProse(),
                    weakest.tightest().need(),
                    weakest.tightest().capacity()));
    for (Layer layer : assessment.layers) {
      if (!layer.holds() && layer.kind() != weakest.kind()) {
        summary.append(
            " Also short: %s, by %s."
                .formatted(layer.kind().inProse(), layer.tightest().shortfall()));
      }
    }
    result.waysOut.stream()
        .filter(way -> way.assessment().holds())
        .findFirst()
        .ifPresent(way -> summary.insert(0, "What to do: " + way.name() + ". "));
    return new Verdict(Tone.BAD, "The plan does not hold", summary.toString());
  }

  private List<Block> layers() {
    Tone tone = assessment.holds() ? Tone.PLAIN : Tone.BAD;
    return List.of(
        new Block.Figures(
            List.of(
                new Fact("First to break", assessment.weakest().kind().title, tone),
                new Fact("Planned peak", plan.traffic().peak().toString()),
                new Fact("Holds up to", assessment.highestPeak().roundedDown().toString()),
                new Fact("Instances today", assessment.normal.instances().toString()))),
        PlanTables.layers(assessment),
        PlanCharts.growth(assessment),
        PlanTables.highestPeaks(assessment),
        new Paragraph(CapacityPlan.CAVEAT, Tone.WARN));
  }

  private List<Block> jointFailure() {
    return List.of(
        PlanTables.jointFailure(plan, stages), PlanCharts.application(stages), table(Topic.LOAD));
  }

  private List<Block> accesses() {
    return plan.mix() == null
        ? List.of()
        : List.of(table(Topic.ACCESSES), PlanCharts.database(stages, plan.database().safeRate()));
  }

  private List<Block> fleet() {
    Figure required = assessment.required.instances();
    Figure recommended = assessment.recommended.instances();
    boolean larger = recommended.exceeds(required);
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        PlanTables.arithmetic(
            lines(Topic.FLEET).filter(line -> larger || !line.key().startsWith("recommended."))));
    if (larger) {
      Figure shortfall = assessment.required.shortfall();
      String why =
          shortfall.isZero()
              ? "are too few for the normal peak"
              : "fall " + shortfall + " short of the background work";
      blocks.add(
          new Paragraph(
              "%s instances %s. Run %s.".formatted(required, why, recommended), Tone.WARN));
    }
    Figure pool = plan.fleet().connectionsPerInstance();
    Figure limit = plan.database().maxConnections();
    if (pool != null && limit != null) {
      blocks.add(PlanCharts.connections(assessment, pool, limit));
      if (recommended.times(pool).exceeds(limit)) {
        String warning =
            "%s instances would pass the connection limit. Shrink each pool to %s, or add a pooler."
                .formatted(recommended, limit.over(recommended).roundedDown());
        blocks.add(new Paragraph(warning, Tone.BAD));
      }
    }
    for (Layer layer : assessment.layers) {
      if (!layer.holds() && layer.kind() != Layer.Kind.APPLICATION) {
        String warning = "More instances do nothing for " + layer.kind().inProse() + ".";
        blocks.add(new Paragraph(warning, Tone.WARN));
      }
    }
    return blocks;
  }

  private List<Block> storage() {
    Space space = assessment.space;
    return space == null
        ? List.of()
        : List.of(
            table(Topic.STORAGE),
            PlanCharts.storage(space),
            new Paragraph("Backups, logs and temporary space are not in the online figure."));
  }

  private List<Block> autoscaling() {
    Plan.Autoscaling scaling = plan.autoscaling();
    if (scaling == null) {
      return List.of();
    }
    Figure deadline = scaling.requestDeadline();
    String meaning;
    if (scaling.backlog(assessment.failure).isZero()) {
      meaning = "The survivors carry the demand, so nothing piles up while instances start.";
    } else if (deadline != null && scaling.lag().exceeds(deadline)) {
      meaning =
          "Autoscaling saves none of these: they have %s, and help takes %s. Refuse them at once."
              .formatted(deadline, scaling.lag());
    } else {
      meaning = "These requests wait until new instances serve, so a queue must hold them.";
    }
    return List.of(table(Topic.AUTOSCALING), new Paragraph(meaning));
  }

  private List<Block> waysOut() {
    if (assessment.holds()) {
      return List.of();
    }
    List<Block> blocks = new ArrayList<>();
    if (!result.waysOut.isEmpty()) {
      blocks.add(PlanTables.comparison("Way out", assessment, result.waysOut));
      blocks.add(PlanTables.costs(result.waysOut));
    }
    if (result.waysOut.stream().noneMatch(way -> way.assessment().holds())) {
      String advice =
          "No combination of adding instances, shedding, holding back jobs and warm caches is"
              + " enough. What is still short needs more capacity, smaller pools or an even load.";
      blocks.add(new Paragraph(advice, Tone.BAD));
    }
    return blocks;
  }

  private List<Block> scenarios() {
    return result.scenarios.isEmpty()
        ? List.of()
        : List.of(
            PlanTables.comparison("Scenario", assessment, result.scenarios),
            new Paragraph("--scenario NAME gives the whole report for one.", Tone.MUTED));
  }

  private List<Block> runbook() {
    List<Block> blocks = new ArrayList<>();
    int number = 1;
    for (Runbook.Step step : Runbook.of(assessment, result.safeguards)) {
      blocks.add(new Block.Heading(number++ + ". " + step.title()));
      blocks.add(
          new Block.Facts(
              List.of(new Fact("Do", step.action()), new Fact("Stop condition", step.stop()))));
      if (!step.commands().isEmpty()) {
        blocks.add(new Block.Code("sh", String.join("\n", step.commands())));
      }
    }
    String never = "Do not restart everything: that throws away the caches and makes it worse.";
    blocks.add(new Paragraph(never, Tone.WARN));
    return blocks;
  }

  private List<Block> settings() {
    Safeguards safeguards = result.safeguards;
    Figure refused = assessment.failure.demand().minus(safeguards.admitted).orZero();
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        Table.of("Figure", "Value", "Arithmetic")
            .row(
                "Limit for each instance", safeguards.limit, Cell.muted(safeguards.limit.working()))
            .row(
                "Admitted by the survivors, or as one shared limit",
                safeguards.admitted,
                Cell.muted(safeguards.admitted.working()))
            .row("Refused, least critical first", refused, Cell.muted(refused.working()))
            .build());
    Figure normally = safeguards.limit.times(assessment.normal.instances());
    if (plan.traffic().peak().exceeds(normally)) {
      String warning =
          "Even with every zone up, this limit admits only %s of the %s peak. Add capacity, or keep"
              + " the limit in observe-only mode until it is needed.";
      blocks.add(new Paragraph(warning.formatted(normally, plan.traffic().peak()), Tone.WARN));
    }
    blocks.add(
        new Paragraph(
            "Give this file to the agent as its config option."
                + (safeguards.targets.areNamed()
                    ? ""
                    : " Its method names are stand-ins: name your own under 'targets' in the plan.")));
    blocks.add(new Block.Code("yaml", safeguards.yaml()));
    return blocks;
  }

  private Stream<NamedFigures.Line> lines(Topic topic) {
    return ledger.stream().filter(line -> line.topic() == topic);
  }

  private Table table(Topic topic) {
    return PlanTables.arithmetic(lines(topic));
  }
}
