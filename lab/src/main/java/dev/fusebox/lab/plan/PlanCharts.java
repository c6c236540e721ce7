package dev.fusebox.lab.plan;

import dev.fusebox.lab.plan.model.Accesses;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.FailureStage;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Layer;
import dev.fusebox.lab.plan.model.Space;
import dev.fusebox.lab.report.BarChart;
import dev.fusebox.lab.report.BarChart.Bar;
import dev.fusebox.lab.report.BarChart.Part;
import dev.fusebox.lab.report.LineChart;
import dev.fusebox.lab.report.LineChart.Marker;
import dev.fusebox.lab.report.LineChart.Point;
import dev.fusebox.lab.report.LineChart.Series;
import dev.fusebox.lab.report.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Demand plotted against capacity, for each layer. */
final class PlanCharts {
  private static final int POINTS = 40;
  private static final double FURTHEST_PEAK = 1.5;

  private PlanCharts() {}

  static BarChart application(List<FailureStage> stages) {
    List<Bar> bars = new ArrayList<>();
    for (FailureStage stage : stages) {
      bars.add(
          bar(
              stage.label(),
              stage.load().capacity(),
              part("requests", stage.load().demand()),
              part("background work", stage.jobsOnApp())));
    }
    return new BarChart("Application: demand against capacity", "requests/s", bars);
  }

  static BarChart database(List<FailureStage> stages, @Nullable Figure safeRate) {
    List<Bar> bars = new ArrayList<>();
    for (FailureStage stage : stages) {
      Accesses accesses = Objects.requireNonNull(stage.load().accesses());
      bars.add(
          bar(
              stage.label(),
              safeRate,
              part("reads", accesses.reads()),
              part("writes", accesses.writes()),
              part("background work", stage.jobsOnDatabase())));
    }
    return new BarChart("Database: demand against capacity", "accesses/s", bars);
  }

  static BarChart connections(Assessment assessment, Figure pool, Figure limit) {
    Figure today = assessment.normal.instances();
    Figure recommended = assessment.recommended.instances();
    return new BarChart(
        "Connections: pools against the limit",
        "connections",
        List.of(
            bar("Today's " + today, limit, part("pools", today.times(pool))),
            bar("Recommended " + recommended, limit, part("pools", recommended.times(pool)))));
  }

  static BarChart storage(Space space) {
    Bar bar =
        bar(
            "On disk",
            space.capacity(),
            part("raw data", space.raw()),
            part("indexes and replicas", space.online().minus(space.raw())),
            part("logs and temporary space", space.onDisk().minus(space.online())));
    return new BarChart("Storage: data against capacity", "GB", List.of(bar));
  }

  /** Each layer's usage as the peak grows. The first line to cross 100% breaks first. */
  static LineChart growth(Assessment assessment) {
    double peak = assessment.plan.traffic().peak().doubleValue();
    List<Series> series = new ArrayList<>();
    for (Layer layer : assessment.layers) {
      List<Point> points = new ArrayList<>();
      for (int i = 0; i <= POINTS; i++) {
        double multiple = FURTHEST_PEAK * i / POINTS;
        double usage =
            layer.conditions().stream().mapToDouble(each -> each.usageAt(multiple)).max().orElse(0);
        points.add(new Point(peak * multiple, 100 * usage));
      }
      series.add(new Series(layer.kind().title, Tone.PLAIN, points));
    }
    return new LineChart(
        "Each layer as the peak grows",
        "requests/s at the peak",
        "% of capacity",
        series,
        List.of(),
        List.of(new Marker("capacity", 100, Tone.BAD)),
        List.of(new Marker("planned peak", peak, Tone.MUTED)));
  }

  private static Bar bar(String label, @Nullable Figure limit, Part... parts) {
    return new Bar(
        label,
        Stream.of(parts).filter(part -> part.value() > 0).toList(),
        limit == null ? Double.NaN : limit.doubleValue());
  }

  private static Part part(String name, Figure value) {
    return new Part(name, value.doubleValue());
  }
}
