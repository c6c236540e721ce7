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
import dev.fusebox.lab.report.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** Renders a report for a terminal, wrapping prose and table cells to its width. */
public final class TerminalReport implements Renderer<String> {
  private static final int WIDTH = 110;
  private static final int NARROWEST_COLUMN = 12;
  private static final String GAP = "  ";

  private final boolean colour;

  private TerminalReport(boolean colour) {
    this.colour = colour;
  }

  /** The report as lines of text, with ANSI colours if asked. The verdict comes last. */
  public static String render(Report report, boolean colour) {
    TerminalReport terminal = new TerminalReport(colour);
    List<String> parts = new ArrayList<>();
    parts.add((terminal.bold(report.title()) + "\n" + wrap(report.subtitle(), WIDTH)).strip());
    for (Section section : report.sections()) {
      String rule = "═".repeat(Math.min(WIDTH, section.title().length()));
      parts.add(terminal.bold(section.title()) + "\n" + terminal.paint(rule, Tone.MUTED));
      section.blocks().forEach(block -> parts.add(terminal.block(block)));
    }
    Verdict verdict = report.verdict();
    String label = verdict.label().toUpperCase(Locale.ROOT);
    parts.add(terminal.paint(wrap(label + ": " + verdict.summary(), WIDTH), verdict.tone()));
    return String.join("\n\n", parts) + "\n";
  }

  @Override
  public String heading(Block.Heading heading) {
    return bold(heading.text());
  }

  @Override
  public String paragraph(Block.Paragraph paragraph) {
    return paint(wrap(paragraph.text(), WIDTH), paragraph.tone());
  }

  @Override
  public String items(Block.Items items) {
    List<String> lines = new ArrayList<>();
    for (String item : items.items()) {
      String marker = items.numbered() ? (lines.size() + 1) + ". " : "- ";
      String indent = " ".repeat(marker.length());
      lines.add(marker + wrap(item, WIDTH - marker.length()).replace("\n", "\n" + indent));
    }
    return String.join("\n", lines);
  }

  @Override
  public String facts(Block.Facts facts) {
    List<List<Cell>> rows =
        facts.facts().stream()
            .map(fact -> List.of(Cell.muted(fact.label()), new Cell(fact.value(), fact.tone())))
            .toList();
    int[] widths = widths(rows, 2);
    return rows.stream()
        .map(row -> row(row, widths, new boolean[2]))
        .collect(Collectors.joining("\n"));
  }

  @Override
  public String code(Block.Code code) {
    return PlainText.lines(code.text()).map(line -> GAP + line).collect(Collectors.joining("\n"));
  }

  @Override
  public String table(Table table) {
    int columns = table.headers().size();
    List<List<Cell>> rows = new ArrayList<>(table.rows());
    rows.add(0, table.headers().stream().map(Cell::of).toList());
    int[] widths = widths(rows, columns);
    rows.add(1, IntStream.of(widths).mapToObj(width -> Cell.muted("─".repeat(width))).toList());
    boolean[] right = new boolean[columns];
    for (int column = 0; column < columns; column++) {
      right[column] = table.isNumeric(column);
    }
    return rows.stream().map(row -> row(row, widths, right)).collect(Collectors.joining("\n"));
  }

  @Override
  public String lineChart(LineChart chart) {
    return TextCharts.of(chart);
  }

  @Override
  public String barChart(BarChart chart) {
    return TextCharts.of(chart);
  }

  /** Each column's longest text, with the widest narrowed until the table fits. */
  private static int[] widths(List<List<Cell>> rows, int columns) {
    int[] widths = new int[columns];
    for (List<Cell> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(WIDTH, row.get(i).text().length())));
    }
    int cap = WIDTH;
    while (IntStream.of(widths).sum() + GAP.length() * (columns - 1) > WIDTH
        && cap > NARROWEST_COLUMN) {
      int narrower = --cap;
      Arrays.setAll(widths, i -> Math.min(widths[i], narrower));
    }
    return widths;
  }

  private String row(List<Cell> cells, int[] widths, boolean[] right) {
    List<List<String>> wrapped =
        IntStream.range(0, widths.length)
            .mapToObj(i -> wrap(cells.get(i).text(), widths[i]).lines().toList())
            .toList();
    int height = wrapped.stream().mapToInt(List::size).max().orElse(1);
    List<String> lines = new ArrayList<>();
    for (int line = 0; line < height; line++) {
      StringBuilder out = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String text = line < wrapped.get(i).size() ? wrapped.get(i).get(line) : "";
        String padding = StringUtils.repeat(' ', widths[i] - text.length());
        String painted = paint(text, cells.get(i).tone());
        out.append(right[i] ? padding + painted : painted + padding).append(GAP);
      }
      lines.add(out.toString().stripTrailing());
    }
    return String.join("\n", lines);
  }

  private static String wrap(String text, int width) {
    return WordUtils.wrap(PlainText.line(text), width, "\n", true);
  }

  private String bold(String text) {
    return ansi("1", PlainText.line(text));
  }

  private String paint(String text, Tone tone) {
    return switch (tone) {
      case PLAIN -> text;
      case GOOD -> ansi("32", text);
      case WARN -> ansi("33", text);
      case BAD -> ansi("31", text);
      case MUTED -> ansi("2", text);
    };
  }

  private String ansi(String code, String text) {
    return colour && !text.isEmpty() ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}
