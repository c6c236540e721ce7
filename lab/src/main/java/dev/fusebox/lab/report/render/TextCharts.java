package dev.fusebox.lab.report.render;

import dev.fusebox.lab.report.BarChart;
import dev.fusebox.lab.report.BarChart.Bar;
import dev.fusebox.lab.report.LineChart;
import dev.fusebox.lab.report.LineChart.Point;
import dev.fusebox.lab.report.LineChart.Series;
import dev.fusebox.lab.report.PlainText;
import dev.fusebox.lab.report.Scale;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Charts drawn in block characters, for the terminal and Markdown. */
final class TextCharts {
  private static final int WIDTH = 40;
  private static final String LEVELS = "▁▂▃▄▅▆▇█";

  private TextCharts() {}

  static String of(LineChart chart) {
    DoubleSummaryStatistics xs = chart.finitePoints().mapToDouble(Point::x).summaryStatistics();
    if (xs.getCount() == 0) {
      return PlainText.line(chart.title()) + ": no data";
    }
    double top = chart.finitePoints().mapToDouble(Point::y).max().orElse(0);
    Scale x = Scale.over(xs.getMin(), xs.getMax(), 0, WIDTH - 1);
    Scale y = Scale.over(0, top, 0, LEVELS.length() - 1);
    int names = chart.series().stream().mapToInt(line -> line.name().length()).max().orElse(0);
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s (%s; %s to %s %s)"
            .formatted(
                chart.title(),
                chart.yLabel(),
                Scale.label(xs.getMin()),
                Scale.label(xs.getMax()),
                chart.xLabel()));
    for (Series series : chart.series()) {
      lines.add(StringUtils.rightPad(series.name(), names) + "  " + sparkline(series, x, y));
    }
    Stream.concat(chart.limits().stream(), chart.marks().stream())
        .filter(marker -> Double.isFinite(marker.value()))
        .forEach(marker -> lines.add(marker.label() + ": " + Scale.label(marker.value())));
    return joined(lines);
  }

  static String of(BarChart chart) {
    Scale x = Scale.over(0, chart.largest(), 0, WIDTH);
    int labels = chart.bars().stream().mapToInt(bar -> bar.label().length()).max().orElse(0);
    List<String> lines = new ArrayList<>();
    lines.add(chart.title() + " (" + chart.unit() + ")");
    for (Bar bar : chart.bars()) {
      int filled = (int) Math.round(x.position(bar.total()));
      int limit = Double.isFinite(bar.limit()) ? (int) Math.round(x.position(bar.limit())) : filled;
      String drawn =
          "█".repeat(Math.min(filled, limit))
              + (filled > limit ? "▒" : "·").repeat(Math.abs(filled - limit));
      lines.add(
          "%s  %s  %s%s"
              .formatted(
                  StringUtils.rightPad(bar.label(), labels),
                  StringUtils.rightPad(drawn, WIDTH),
                  bar.caption(),
                  bar.isOver() ? ", over" : ""));
    }
    return joined(lines);
  }

  /** Each column shows its highest point, so that a spike is never averaged away. */
  private static String sparkline(Series series, Scale x, Scale y) {
    char[] columns = " ".repeat(WIDTH).toCharArray();
    double top = Double.NEGATIVE_INFINITY;
    int previous = -1;
    char previousLevel = ' ';
    for (Point point : series.points()) {
      if (!point.isFinite()) {
        previous = -1;
        continue;
      }
      int column = (int) Math.round(x.position(point.x()));
      char level = LEVELS.charAt((int) Math.round(y.position(point.y())));
      if (previous >= 0 && previous < column) {
        Arrays.fill(columns, previous + 1, column, previousLevel);
      }
      columns[column] = (char) Math.max(columns[column], level);
      top = Math.max(top, point.y());
      previous = column;
      previousLevel = level;
    }
    return new String(columns) + (Double.isFinite(top) ? "  max " + Scale.label(top) : "  no data");
  }

  private static String joined(List<String> lines) {
    return lines.stream().map(PlainText::line).collect(Collectors.joining("\n"));
  }
}
