package dev.fusebox.lab.report.render;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.Mustache;
import dev.fusebox.lab.report.BarChart;
import dev.fusebox.lab.report.Block;
import dev.fusebox.lab.report.Cell;
import dev.fusebox.lab.report.LineChart;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.Section;
import dev.fusebox.lab.report.Table;
import dev.fusebox.lab.report.Verdict;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Renders a report as one HTML file with no scripts and nothing to fetch. This class only shapes
 * the data: all markup is in the template, which escapes every value.
 */
public final class HtmlReport implements Renderer<Map<String, Object>> {
  private static final Mustache TEMPLATE =
      new DefaultMustacheFactory(HtmlReport::resource).compile("report.mustache");

  record Text(String text, String css) {}

  record Entry(String label, String value, String css) {}

  record Row(List<Text> cells) {}

  record Grid(List<Text> headers, List<Row> rows) {}

  record Part(int number, String title, List<Map<String, Object>> blocks) {}

  private HtmlReport() {}

  /** The report as an HTML document, to be saved as UTF-8. */
  public static String render(Report report) {
    HtmlReport html = new HtmlReport();
    List<Part> parts = new ArrayList<>();
    for (Section section : report.sections()) {
      List<Map<String, Object>> blocks = section.blocks().stream().map(html::block).toList();
      parts.add(new Part(parts.size() + 1, section.title(), blocks));
    }
    Verdict verdict = report.verdict();
    Map<String, Object> page =
        Map.of(
            "title",
            report.title(),
            "subtitle",
            report.subtitle(),
            "verdict",
            new Entry(verdict.label(), verdict.summary(), verdict.tone().cssClass()),
            "sections",
            parts);
    return TEMPLATE.execute(new StringWriter(), page).toString();
  }

  @Override
  public Map<String, Object> heading(Block.Heading heading) {
    return Map.of("heading", heading);
  }

  @Override
  public Map<String, Object> paragraph(Block.Paragraph paragraph) {
    return Map.of("paragraph", new Text(paragraph.text(), paragraph.tone().cssClass()));
  }

  @Override
  public Map<String, Object> items(Block.Items items) {
    return Map.of(items.numbered() ? "steps" : "bullets", items);
  }

  @Override
  public Map<String, Object> facts(Block.Facts facts) {
    return Map.of("definitions", Map.of("css", "facts", "entries", entries(facts.facts())));
  }

  @Override
  public Map<String, Object> figures(Block.Figures figures) {
    return Map.of("definitions", Map.of("css", "figures", "entries", entries(figures.facts())));
  }

  @Override
  public Map<String, Object> code(Block.Code code) {
    return Map.of("code", code);
  }

  @Override
  public Map<String, Object> table(Table table) {
    List<String> alignments =
        IntStream.range(0, table.headers().size())
            .mapToObj(column -> table.isNumeric(column) ? "number " : "")
            .toList();
    List<Text> headers = cells(table.headers().stream().map(Cell::of).toList(), alignments);
    List<Row> rows = table.rows().stream().map(row -> new Row(cells(row, alignments))).toList();
    return Map.of("table", new Grid(headers, rows));
  }

  @Override
  public Map<String, Object> lineChart(LineChart chart) {
    return Map.of("chart", LineDrawing.of(chart));
  }

  @Override
  public Map<String, Object> barChart(BarChart chart) {
    return Map.of("chart", BarDrawing.of(chart));
  }

  private static List<Entry> entries(List<Block.Fact> facts) {
    return facts.stream().map(f -> new Entry(f.label(), f.value(), f.tone().cssClass())).toList();
  }

  private static List<Text> cells(List<Cell> row, List<String> alignments) {
    return IntStream.range(0, row.size())
        .mapToObj(
            i -> new Text(row.get(i).text(), alignments.get(i) + row.get(i).tone().cssClass()))
        .toList();
  }

  private static Reader resource(String name) {
    InputStream in = Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name), name);
    return new InputStreamReader(in, StandardCharsets.UTF_8);
  }
}
