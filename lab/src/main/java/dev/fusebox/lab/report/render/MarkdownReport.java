package dev.fusebox.lab.report.render;

import dev.fusebox.lab.report.BarChart;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.Cell;
import dev.fusebox.lab.report.LineChart;
import dev.fusebox.lab.report.PlainText;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.Section;
import dev.fusebox.lab.report.Table;
import dev.fusebox.lab.report.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Renders a report as GitHub-flavoured Markdown. */
public final class MarkdownReport implements Renderer<String> {
  private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|#&~$@]|^[-+=]|:(?=//)");
  private static final Pattern LIST_NUMBER = Pattern.compile("^(\\d+)([.)](?: |$))");
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private MarkdownReport() {}

  /** The report as a Markdown document. */
  public static String render(Report report) {
    MarkdownReport markdown = new MarkdownReport();
    List<String> parts = new ArrayList<>();
    parts.add("# " + escape(report.title()));
    parts.add(escape(report.subtitle()));
    parts.add(
        "> **" + escape(report.verdict().label()) + "**: " + escape(report.verdict().summary()));
    for (Section section : report.sections()) {
      parts.add("## " + escape(section.title()));
      section.blocks().forEach(block -> parts.add(markdown.block(block)));
    }
    parts.removeIf(String::isEmpty);
    return String.join("\n\n", parts) + "\n";
  }

  @Override
  public String heading(Block.Heading heading) {
    return "### " + escape(heading.text());
  }

  @Override
  public String paragraph(Block.Paragraph paragraph) {
    boolean callOut = paragraph.tone() != Tone.PLAIN && paragraph.tone() != Tone.MUTED;
    return (callOut ? "> " : "") + escape(paragraph.text());
  }

  @Override
  public String items(Block.Items items) {
    return IntStream.range(0, items.items().size())
        .mapToObj(i -> (items.numbered() ? (i + 1) + ". " : "- ") + escape(items.items().get(i)))
        .collect(Collectors.joining("\n"));
  }

  @Override
  public String facts(Block.Facts facts) {
    return facts.facts().stream()
        .map(fact -> "- " + escape(fact.label()) + ": " + cell(new Cell(fact.value(), fact.tone())))
        .collect(Collectors.joining("\n"));
  }

  @Override
  public String code(Block.Code code) {
    String text = PlainText.lines(code.text()).collect(Collectors.joining("\n"));
    int longestRun =
        BACKTICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
    String fence = "`".repeat(Math.max(3, longestRun + 1));
    return fence + code.language().replaceAll("\\W", "") + "\n" + text + "\n" + fence;
  }

  @Override
  public String table(Table table) {
    List<String> lines = new ArrayList<>();
    lines.add(row(table.headers().stream().map(MarkdownReport::escape)));
    lines.add(
        row(
            IntStream.range(0, table.headers().size())
                .mapToObj(column -> table.isNumeric(column) ? "--:" : "---")));
    table.rows().forEach(cells -> lines.add(row(cells.stream().map(MarkdownReport::cell))));
    return String.join("\n", lines);
  }

  @Override
  public String lineChart(LineChart chart) {
    return code(new Block.Code("text", TextCharts.of(chart)));
  }

  @Override
  public String barChart(BarChart chart) {
    return code(new Block.Code("text", TextCharts.of(chart)));
  }

  private static String row(Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| ", " |"));
  }

  private static String cell(Cell cell) {
    String text = escape(cell.text());
    return cell.tone() == Tone.BAD && !text.isEmpty() ? "**" + text + "**" : text;
  }

  private static String escape(String text) {
    String escaped = MARKUP.matcher(PlainText.line(text).strip()).replaceAll("\\\\$0");
    return LIST_NUMBER.matcher(escaped).replaceFirst("$1\\\\$2");
  }
}
