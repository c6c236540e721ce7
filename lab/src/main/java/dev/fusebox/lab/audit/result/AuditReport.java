package dev.fusebox.lab.audit.result;

import dev.fusebox.control.text.Durations;
import dev.fusebox.lab.audit.result.AuditResult.Dependency;
import dev.fusebox.lab.audit.result.AuditResult.Trial;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.Cell;
import dev.fusebox.lab.report.PlainText;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.Section;
import dev.fusebox.lab.report.Table;
import dev.fusebox.lab.report.Tone;
import dev.fusebox.lab.report.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Words a result for people: the findings by harm, the matrix, and what was not judged. */
public final class AuditReport {
  private static final int AXIS_WIDTH = 30;
  private static final List<String> FAULTS = List.of("error", "503", "lost-reply", "hang", "drip");

  private AuditReport() {}

  public static Report of(AuditResult result) {
    List<Section> sections = new ArrayList<>();
    if (!result.findings().isEmpty()) {
      List<Block> blocks = new ArrayList<>(List.of(overview(result.findings())));
      for (int i = 0; i < result.findings().size(); i++) {
        blocks.addAll(details(i + 1, result.findings().get(i)));
      }
      sections.add(new Section("Findings", blocks));
    }
    if (!result.accepted().isEmpty()) {
      sections.add(Section.of("Accepted findings", overview(result.accepted())));
    }
    Table matrix = matrix(result);
    if (!matrix.rows().isEmpty()) {
      sections.add(Section.of("What the user sees when a dependency fails", matrix));
    }
    List<String> unjudged = new ArrayList<>();
    for (AuditResult.Request request : result.requests()) {
      Stream.concat(Stream.ofNullable(request.problem()), request.notJudged().stream())
          .forEach(reason -> unjudged.add(request.name() + ": " + reason));
    }
    if (!unjudged.isEmpty()) {
      sections.add(Section.of("Not judged", new Block.Items(unjudged, false)));
    }
    if (!result.notes().isEmpty()) {
      sections.add(Section.of("Notes", new Block.Items(result.notes(), false)));
    }
    String subtitle =
        "%s, from %s, in %s, with a patience of %s."
            .formatted(
                Amounts.count(result.requests().size(), "request"),
                result.startedAt(),
                Amounts.seconds(result.seconds()),
                Durations.format(result.patience()));
    return new Report("Resilience audit", subtitle, verdict(result, unjudged.isEmpty()), sections);
  }

  private static Verdict verdict(AuditResult result, boolean whole) {
    return switch (result.verdict()) {
      case NO_FINDINGS ->
          new Verdict(whole ? Tone.GOOD : Tone.WARN, "No findings", result.conclusion());
      case FINDINGS -> new Verdict(Tone.BAD, "Findings", result.conclusion());
      case COULD_NOT_RUN -> new Verdict(Tone.WARN, "Could not run", result.conclusion());
      case RUNNING -> new Verdict(Tone.PLAIN, "Running", result.conclusion());
    };
  }

  private static Table overview(List<Finding> findings) {
    Table.Builder table = Table.of("#", "Finding", "Request", "Dependency");
    for (int i = 0; i < findings.size(); i++) {
      Finding finding = findings.get(i);
      table.row(i + 1, Cell.bad(finding.id().id()), finding.request(), finding.dependency());
    }
    return table.build();
  }

  private static List<Block> details(int number, Finding finding) {
    List<Block.Fact> facts = new ArrayList<>();
    facts.add(new Block.Fact("Call", (finding.dependency() + " " + finding.call()).strip()));
    List<String> lines = finding.lines();
    for (int i = 0; i < lines.size(); i++) {
      facts.add(new Block.Fact(i == 0 ? "At" : "from", lines.get(i)));
    }
    facts.add(new Block.Fact("Seen", finding.seen()));
    facts.add(new Block.Fact("Fix", finding.fix(), Tone.GOOD));
    return List.of(
        new Block.Heading(
            "%s. %s in %s: %s"
                .formatted(number, finding.id().id(), finding.request(), finding.id().title())),
        new Block.Facts(facts),
        new Block.Code("", timeAxis(finding.timeline())),
        new Block.Code("sh", finding.reproduce()));
  }

  /** A bar for each call. Those that the fault hit are drawn darker. */
  private static String timeAxis(List<Finding.Span> spans) {
    double end =
        spans.stream().mapToDouble(span -> span.start() + span.millis()).reduce(1, Math::max);
    StringJoiner lines = new StringJoiner("\n");
    for (Finding.Span span : spans) {
      int from = Math.min(AXIS_WIDTH - 1, (int) (span.start() / end * AXIS_WIDTH));
      int length =
          Math.max(
              1, Math.min(AXIS_WIDTH - from, (int) Math.round(span.millis() / end * AXIS_WIDTH)));
      String bar =
          "·".repeat(from)
              + (span.faulted() ? "█" : "▒").repeat(length)
              + "·".repeat(AXIS_WIDTH - from - length);
      lines.add(
          "%8s %s %s: %s, %s"
              .formatted(
                  millis(span.start()),
                  bar,
                  PlainText.line(span.call()),
                  span.result(),
                  millis(span.millis())));
    }
    return lines.toString();
  }

  private static Table matrix(AuditResult result) {
    Table.Builder table =
        Table.of("Request", "Dependency", "Is", "Down", "503", "Reply lost", "Hangs", "Drips");
    for (AuditResult.Request request : result.requests()) {
      for (Dependency dependency : request.dependencies()) {
        List<Object> cells = new ArrayList<>();
        cells.add(request.name());
        cells.add(dependency.name() + (dependency.calls() > 1 ? " ×" + dependency.calls() : ""));
        cells.add(dependency.role().name().toLowerCase(Locale.ROOT));
        FAULTS.forEach(fault -> cells.add(worst(dependency, fault)));
        table.row(cells.toArray());
      }
    }
    return table.build();
  }

  /** The worst answer that any of the dependency's calls led to under one fault. */
  private static Cell worst(Dependency dependency, String fault) {
    return dependency.trials().stream()
        .filter(trial -> trial.fault().equals(fault))
        .max(
            Comparator.comparing((Trial trial) -> trial.status() == 0)
                .thenComparing(Trial::status)
                .thenComparing(Trial::degraded)
                .thenComparing(Trial::millis))
        .map(AuditReport::cell)
        .orElse(Cell.muted("-"));
  }

  private static Cell cell(Trial trial) {
    if (trial.status() == 0) {
      return Cell.bad("no answer, " + millis(trial.millis()));
    }
    String text =
        trial.status() + (trial.degraded() ? " degraded, " : ", ") + millis(trial.millis());
    return new Cell(text, trial.status() < 400 ? Tone.GOOD : Tone.WARN);
  }

  private static String millis(double millis) {
    return Amounts.nanos(Math.round(millis) * 1e6);
  }
}
