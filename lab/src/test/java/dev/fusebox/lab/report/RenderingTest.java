package dev.fusebox.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.lab.report.BarChart.Bar;
import dev.fusebox.lab.report.BarChart.Part;
import dev.fusebox.lab.report.LineChart.Band;
import dev.fusebox.lab.report.LineChart.Marker;
import dev.fusebox.lab.report.LineChart.Point;
import dev.fusebox.lab.report.LineChart.Series;
import dev.fusebox.lab.report.render.HtmlReport;
import dev.fusebox.lab.report.render.MarkdownReport;
import dev.fusebox.lab.report.render.TerminalReport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenderingTest {
  private static final String MARKUP = "\"><img src=x> [a](b) | ``` {{title}}\033[2J\n# h";

  @Test
  void textStaysTextInHtml() {
    String html = HtmlReport.render(everywhere(MARKUP));

    assertThat(html).doesNotContain("<img").contains("&quot;&gt;&lt;img").contains("{{title}}");
  }

  @Test
  void htmlFetchesNothing() {
    assertThat(HtmlReport.render(everywhere("x")))
        .doesNotContain("<script", "<link", "src=", "url(", "://");
  }

  @Test
  void textStaysTextInMarkdown() {
    String markdown = MarkdownReport.render(everywhere(MARKUP));
    String outsideCode = markdown.replaceAll("(?s)\n````\\w*\n.*?\n````\n", "\n");

    assertThat(outsideCode)
        .doesNotContain("><img", "[a](b)", "```", "\n# h", "\033")
        .contains("\\|");
  }

  @Test
  void textCannotSteerATerminal() {
    assertThat(TerminalReport.render(everywhere(MARKUP), false)).doesNotContain("\033");
  }

  @Test
  void aWideTableWrapsAndLosesNothing() {
    Table table = Table.of("name", "why").row("a", "word ".repeat(100)).build();

    String text = TerminalReport.render(of(table), false);

    assertThat(text.lines()).allMatch(line -> line.length() <= 110);
    assertThat(text.split("word", -1)).hasSize(101);
  }

  @Test
  void aMissingValueBreaksTheLine() {
    List<Point> points = List.of(new Point(0, 1), new Point(1, Double.NaN), new Point(2, 1));

    assertThat(HtmlReport.render(of(chart(points))))
        .containsPattern("class=\"line c0\" d=\"M[^\"L]*M[^\"L]*\"")
        .doesNotContain("NaN");
  }

  @Test
  void emptyAndFlatChartsStillRender() {
    Report report =
        of(chart(List.of()), chart(List.of(new Point(5, 0))), new BarChart("b", "u", List.of()));

    assertThat(HtmlReport.render(report)).doesNotContain("NaN", "Infinity");
    assertThat(TerminalReport.render(report, true)).contains("no data");
  }

  private static LineChart chart(List<Point> points) {
    List<Series> series = List.of(new Series("s", Tone.PLAIN, points));
    return new LineChart("t", "x", "y", series, List.of(), List.of(), List.of());
  }

  private static Report of(Block... blocks) {
    return new Report(
        "t", "", new Verdict(Tone.GOOD, "ok", "fine"), List.of(Section.of("s", blocks)));
  }

  private static Report everywhere(String text) {
    List<Block.Fact> facts = List.of(new Block.Fact(text, text));
    List<Marker> markers = List.of(new Marker(text, 1, Tone.BAD));
    List<Series> series = List.of(new Series(text, Tone.PLAIN, List.of(new Point(0, 1))));
    Section section =
        Section.of(
            text,
            new Block.Heading(text),
            new Block.Paragraph(text),
            new Block.Items(List.of(text), true),
            new Block.Facts(facts),
            new Block.Figures(facts),
            new Block.Code(text, text),
            Table.of(text).row(text).build(),
            new LineChart(
                text,
                text,
                text,
                series,
                List.of(new Band(text, 0, 1, Tone.WARN)),
                markers,
                markers),
            new BarChart(text, text, List.of(new Bar(text, List.of(new Part(text, 2)), 1))));
    return new Report(text, text, new Verdict(Tone.BAD, text, text), List.of(section));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0 | 0",
        "-0.001 | 0",
        "999.999 | 1,000",
        "-123456.5 | -123,456.5",
        "1e9 | 1,000,000,000",
        "NaN | NaN"
      })
  void numbersAreGroupedInThousands(double value, String text) {
    assertThat(Digits.grouped(value, 2)).isEqualTo(text);
  }
}
