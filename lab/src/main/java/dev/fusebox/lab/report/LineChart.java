package dev.fusebox.lab.report;

import java.util.List;
import java.util.stream.Stream;

/**
 * Lines over a shared x axis. The y axis starts at zero. Text renderings show a sparkline for each
 * series.
 *
 * @param xLabel what x counts, such as "seconds"
 * @param yLabel the unit of y, such as "requests/s"
 * @param bands shaded stretches of x; those that overlap get their labels on separate rows
 * @param limits horizontal lines, at a value of y
 * @param marks vertical lines, at a value of x
 */
public record LineChart(
    String title,
    String xLabel,
    String yLabel,
    List<Series> series,
    List<Band> bands,
    List<Marker> limits,
    List<Marker> marks)
    implements Block {

  /** One line, in rising order of x. A plain tone takes the next colour of the palette. */
  public record Series(String name, Tone tone, List<Point> points) {}

  /** A point. One that is not finite leaves a gap in its line. */
  public record Point(double x, double y) {
    public boolean isFinite() {
      return Double.isFinite(x) && Double.isFinite(y);
    }
  }

  /** A labelled stretch of x: a phase, a fault, an open breaker. */
  public record Band(String label, double from, double to, Tone tone) {}

  /** A labelled line across the chart. */
  public record Marker(String label, double value, Tone tone) {}

  public Stream<Point> finitePoints() {
    return series.stream().flatMap(line -> line.points().stream()).filter(Point::isFinite);
  }
}
