package dev.fusebox.lab.report.render;

import dev.fusebox.lab.report.BarChart;
import dev.fusebox.lab.report.BarChart.Bar;
import dev.fusebox.lab.report.BarChart.Part;
import dev.fusebox.lab.report.Scale;
import java.util.List;

/** Lays out a bar chart: each bar lies in a track as long as its limit. */
final class BarDrawing {
  private static final double LEFT = 230;
  private static final double RIGHT = Drawing.WIDTH - 150;
  private static final double ROW = 36;

  private BarDrawing() {}

  static Drawing of(BarChart chart) {
    double bottom = chart.bars().size() * ROW + 4;
    Drawing drawing = new Drawing(chart.title() + " (" + chart.unit() + ")", bottom + 22);
    Scale x = Scale.over(0, chart.largest() * 1.02, LEFT, RIGHT);
    for (double tick : x.ticks(6)) {
      drawing.line("grid", x.position(tick), 0, x.position(tick), bottom);
      drawing.label("middle", x.position(tick), bottom + 16, Scale.label(tick));
    }
    List<String> names =
        chart.bars().stream()
            .flatMap(bar -> bar.parts().stream())
            .map(Part::name)
            .distinct()
            .toList();
    for (int i = 0; i < names.size(); i++) {
      drawing.legend.add(new Drawing.Key(Drawing.paletteColour(i), names.get(i)));
    }
    for (int row = 0; row < chart.bars().size(); row++) {
      bar(drawing, chart.bars().get(row), names, x, row * ROW + ROW / 2 + 2);
    }
    return drawing;
  }

  private static void bar(Drawing drawing, Bar bar, List<String> names, Scale x, double middle) {
    boolean limited = Double.isFinite(bar.limit());
    if (limited) {
      drawing.box("lane muted", LEFT, middle - 12, x.position(bar.limit()), middle + 12, "");
    }
    double sum = 0;
    for (Part part : bar.parts()) {
      drawing.box(
          "part " + Drawing.paletteColour(names.indexOf(part.name())),
          x.position(sum),
          middle - 8,
          x.position(sum + part.value()),
          middle + 8,
          part.name() + ": " + Scale.label(part.value()));
      sum += part.value();
    }
    if (limited) {
      double at = x.position(bar.limit());
      drawing.line(bar.isOver() ? "stop bad" : "stop ink", at, middle - 15, at, middle + 15);
    }
    drawing.label("end ink", LEFT - 10, middle + 4, Drawing.fitted(bar.label(), LEFT - 10));
    drawing.label(bar.isOver() ? "strong bad" : "ink", RIGHT + 10, middle + 4, bar.caption());
  }
}
