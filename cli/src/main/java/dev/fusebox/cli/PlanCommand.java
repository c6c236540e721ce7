package dev.fusebox.cli;

import dev.fusebox.cli.shared.AgentChoice;
import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.cli.shared.Printer;
import dev.fusebox.control.Json;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.plan.CapacityPlan;
import dev.fusebox.lab.plan.input.KneeReport;
import dev.fusebox.lab.plan.input.LiveTraffic;
import dev.fusebox.lab.plan.input.MeasuredInput;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.render.HtmlReport;
import dev.fusebox.lab.report.render.MarkdownReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plan",
    description =
        "Test a capacity plan against a lost zone, cold caches, retries and background work.")
final class PlanCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The plan, in YAML.")
  private Path file = Path.of("");

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Change an input, such as failure.cacheHit=0%%. Repeatable.")
  private List<String> assignments = new ArrayList<>();

  @Option(
      names = "--scenario",
      paramLabel = "NAME",
      description = "Judge one of the file's scenarios.")
  private @Nullable String scenario;

  @Option(
      names = "--knee",
      paramLabel = "REPORT",
      description = "Take the safe rate from a knee drill's JSON report, or its folder.")
  private @Nullable Path knee;

  @Option(
      names = "--measure",
      paramLabel = "TARGET",
      description =
          "Take the peak, retries and database accesses from running agents. TARGET is where requests enter.")
  private @Nullable String requests;

  @Option(
      names = "--database",
      paramLabel = "TARGET",
      description = "What --measure counts as database accesses (jdbc:*).")
  private @Nullable String database;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Also write the report as HTML, Markdown and JSON, and the settings.")
  private @Nullable Path out;

  @Option(names = "--markdown", description = "Print Markdown.")
  private boolean markdown;

  @Option(names = "--settings", description = "Print only the recommended config file.")
  private boolean settings;

  @Mixin private AgentChoice agents = new AgentChoice();
  @Mixin private Printer printer = new Printer();

  @Override
  public Integer call() throws IOException {
    if (Collections.frequency(List.of(printer.json(), markdown, settings), true) > 1) {
      throw new IllegalArgumentException(
          "choose one of --json, --markdown and --settings; --out writes them all");
    }
    CapacityPlan plan = CapacityPlan.of(YamlNode.read(file), measurements(), scenario, assignments);
    if (out != null) {
      write(plan, out);
    }
    print(plan);
    return plan.holds() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private List<MeasuredInput> measurements() {
    List<MeasuredInput> measured = new ArrayList<>();
    if (knee != null) {
      measured.add(KneeReport.safeRate(knee));
    }
    if (requests != null) {
      try (Fleet fleet = agents.oneByOne()) {
        measured.addAll(
            LiveTraffic.measure(
                fleet,
                TargetPattern.parse(requests),
                TargetPattern.parse(Objects.requireNonNullElse(database, "jdbc:*"))));
      }
    } else if (agents.isGiven() || database != null) {
      throw new IllegalArgumentException(
          "to read from agents, add --measure with the methods where requests enter");
    }
    return measured;
  }

  private void print(CapacityPlan plan) {
    if (printer.json()) {
      System.out.println(Json.pretty(plan.json()));
    } else if (settings) {
      System.out.print(plan.settings());
    } else if (markdown) {
      System.out.print(MarkdownReport.render(plan.report()));
    } else {
      printer.report(plan.report());
    }
  }

  private static void write(CapacityPlan plan, Path folder) throws IOException {
    Report report = plan.report();
    OutFolder.prepare(folder);
    Files.writeString(folder.resolve("capacity-report.html"), HtmlReport.render(report));
    Files.writeString(folder.resolve("capacity-report.md"), MarkdownReport.render(report));
    Files.writeString(folder.resolve("capacity-report.json"), Json.pretty(plan.json()) + "\n");
    Files.writeString(folder.resolve("capacity-settings.yaml"), plan.settings());
  }
}
