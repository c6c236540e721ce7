package dev.fusebox.lab.report.render;

import dev.fusebox.lab.report.LineChart;
import dev.fusebox.lab.report.LineChart.Band;
import dev.fusebox.lab.report.LineChart.Marker;
import dev.fusebox.lab.report.LineChart.Point;
import dev.fusebox.lab.report.LineChart.Series;
import dev.fusebox.lab.report.Scale;
import dev.fusebox.lab.report.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;

/** Lays out a line chart: a row of labels for each lane of bands, then the plot and its axes. */
final class LineDrawing {
  private static final double LEFT = 68;
  private static final double RIGHT = Drawing.WIDTH - 20;
  private static final double LANE = 20;
  private static final double PLOT = 220;
  private static final double TEXT = 14;
  private static final int MOST_DOTS = 30;

  private final Drawing drawing;
  private final Scale x;
  private final Scale y;

  private LineDrawing(LineChart chart, int lanes) {
    DoubleSummaryStatistics xs =
        Stream.of(
                chart.finitePoints().map(Point::x),
                chart.bands().stream().flatMap(band -> Stream.of(band.from(), band.to())),
                chart.marks().stream().map(Marker::value))
            .flatMapToDouble(values -> values.mapToDouble(Double::doubleValue))
            .filter(Double::isFinite)
            .summaryStatistics();
    double highest =
        Stream.concat(
                chart.finitePoints().map(Point::y), chart.limits().stream().map(Marker::value))
            .filter(Double::isFinite)
            .reduce(0.0, Math::max);
    double top = 8 + lanes * LANE;
    x = Scale.over(xs.getCount() == 0 ? 0 : xs.getMin(), xs.getMax(), LEFT, RIGHT);
    y = Scale.over(0, highest * 1.12, top + PLOT, top);
    drawing = new Drawing(chart.title() + " (" + chart.yLabel() + ")", top + PLOT + 42);
  }

  static Drawing of(LineChart chart) {
    List<List<Band>> lanes = lanes(chart.bands());
    LineDrawing layout = new LineDrawing(chart, lanes.size());
    for (int lane = 0; lane < lanes.size(); lane++) {
      for (Band band : lanes.get(lane)) {
        layout.band(band, lane);
      }
    }
    layout.axes(chart.xLabel());
    int colours = 0;
    for (Series series : chart.series()) {
      boolean plain = series.tone() == Tone.PLAIN;
      layout.series(series, plain ? Drawing.paletteColour(colours++) : series.tone().cssClass());
    }
    layout.limits(inOrder(chart.limits()));
    layout.marks(inOrder(chart.marks()));
    return layout.drawing;
  }

  /** Puts each band in the first lane where it overlaps no other. */
  private static List<List<Band>> lanes(List<Band> bands) {
    List<List<Band>> lanes = new ArrayList<>();
    for (Band band : bands) {
      int lane = 0;
      while (lane < lanes.size()
          && lanes.get(lane).stream().anyMatch(o -> o.from() < band.to() && band.from() < o.to())) {
        lane++;
      }
      if (lane == lanes.size()) {
        lanes.add(new ArrayList<>());
      }
      lanes.get(lane).add(band);
    }
    return lanes;
  }

  private static List<Marker> inOrder(List<Marker> markers) {
    return markers.stream()
        .filter(marker -> Double.isFinite(marker.value()))
        .sorted(Comparator.comparingDouble(Marker::value))
        .toList();
  }

  private void band(Band band, int lane) {
    double from = x.position(band.from());
    double to = Math.max(from + 1, x.position(band.to()) - 1);
    double top = 4 + lane * LANE;
    String tone = band.tone().cssClass();
    drawing.box("band " + tone, from, y.end(), to, y.start(), band.label());
    drawing.box("lane " + tone, from, top, to, top + LANE - 2, band.label());
    drawing.label("ink", from + 5, top + 13, Drawing.fitted(band.label(), to - from - 6));
  }

  private void axes(String xLabel) {
    for (double tick : y.ticks(5)) {
      drawing.line("grid", LEFT, y.position(tick), RIGHT, y.position(tick));
      drawing.label("end", LEFT - 8, y.position(tick) + 4, Scale.label(tick));
    }
    for (double tick : x.ticks(9)) {
      drawing.line("grid", x.position(tick), y.start(), x.position(tick), y.start() + 5);
      drawing.label("middle", x.position(tick), y.start() + 19, Scale.label(tick));
    }
    drawing.label("middle", (LEFT + RIGHT) / 2, y.start() + 36, xLabel);
  }

  private void series(Series series, String colour) {
    StringBuilder outline = new StringBuilder();
    boolean joined = false;
    for (Point point : series.points()) {
      if (point.isFinite()) {
        String at = Drawing.point(x.position(point.x()), y.position(point.y()));
        // "h0" draws a round cap, so that a point between two gaps is still seen.
        outline.append(joined ? "L" + at : "M" + at + "h0");
        if (series.points().size() <= MOST_DOTS) {
          String tooltip =
              series.name() + ": " + Scale.label(point.y()) + " at " + Scale.label(point.x());
          drawing.path("dot " + colour, "M" + at + "h0", tooltip);
        }
      }
      joined = point.isFinite();
    }
    drawing.path("line " + colour, outline.toString(), series.name());
    drawing.legend.add(new Drawing.Key(colour, series.name()));
  }

  private void limits(List<Marker> limits) {
    double previous = Double.POSITIVE_INFINITY;
    double labelEnd = RIGHT;
    double labelWidth = 0;
    for (Marker limit : limits) {
      double at = y.position(limit.value());
      String text = limit.label() + " " + Scale.label(limit.value());
      labelEnd = previous - at < TEXT ? labelEnd - labelWidth : RIGHT;
      drawing.line("marker " + limit.tone().cssClass(), LEFT, at, RIGHT, at);
      drawing.label("end halo " + limit.tone().cssClass(), labelEnd - 4, at - 5, text);
      labelWidth = (text.length() + 2) * Drawing.CHARACTER;
      previous = at;
    }
  }

  private void marks(List<Marker> marks) {
    for (int i = 0; i < marks.size(); i++) {
      Marker mark = marks.get(i);
      double at = x.position(mark.value());
      boolean fitsRight = at + mark.label().length() * Drawing.CHARACTER < RIGHT;
      drawing.line("marker " + mark.tone().cssClass(), at, y.start(), at, y.end());
      drawing.label(
          (fitsRight ? "halo " : "end halo ") + mark.tone().cssClass(),
          fitsRight ? at + 5 : at - 5,
          y.end() + TEXT * (1 + i % 3),
          mark.label());
    }
  }
}
