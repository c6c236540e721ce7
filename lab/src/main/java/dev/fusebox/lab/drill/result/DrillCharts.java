package dev.fusebox.lab.drill.result;

import dev.fusebox.control.Latency;
import dev.fusebox.control.TargetKind;
import dev.fusebox.lab.report.LineChart;
import dev.fusebox.lab.report.LineChart.Band;
import dev.fusebox.lab.report.LineChart.Marker;
import dev.fusebox.lab.report.LineChart.Point;
import dev.fusebox.lab.report.LineChart.Series;
import dev.fusebox.lab.report.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The charts of a drill's report: the knee if there is one, then the timeline. */
final class DrillCharts {
  private static final Map<String, Tone> ANSWER_TONES =
      Map.of("normal", Tone.GOOD, "degraded", Tone.WARN, "error", Tone.BAD);

  private DrillCharts() {}

  static List<LineChart> of(DrillResult result) {
    List<LineChart> charts = new ArrayList<>();
    if (result.knee() != null) {
      charts.addAll(knee(result.knee()));
    }
    List<DrillTimeline.Step> steps = result.timeline().steps();
    if (!steps.isEmpty()) {
      charts.add(overTime("Answers", "requests/s", answers(steps), result));
      charts.add(
          overTime(
              "Latency",
              "ms",
              latencies(steps, DrillTimeline.Step::at, DrillTimeline.Step::latency),
              result));
    }
    for (DrillTimeline.Traffic target : result.timeline().targets()) {
      List<DrillTimeline.Rates> rates = target.rates();
      List<Series> lines = new ArrayList<>();
      boolean wire = TargetKind.of(target.name()).isDependency();
      lines.add(stepped("calls", Tone.PLAIN, rates, DrillTimeline.Rates::calls));
      lines.add(
          stepped(
              wire ? "really sent" : "let through", Tone.PLAIN, rates, DrillTimeline.Rates::sent));
      if (rates.stream().anyMatch(r -> r.retries() > 0)) {
        lines.add(stepped("retries", Tone.WARN, rates, DrillTimeline.Rates::retries));
      }
      charts.add(
          new LineChart(
              target.name(), "seconds", "calls/s", lines, bands(result), List.of(), List.of()));
    }
    return charts;
  }

  private static List<LineChart> knee(Knee knee) {
    // A rate that was tried twice is drawn as it went the second time.
    Map<Double, Knee.Step> byRate = new TreeMap<>();
    knee.steps().forEach(step -> byRate.put(step.rate(), step));
    List<Knee.Step> steps = List.copyOf(byRate.values());
    List<Marker> marks =
        List.of(
            new Marker("limit to set", knee.sharedLimit(), Tone.GOOD),
            new Marker("safe rate", knee.safeRate(), Tone.WARN));
    return List.of(
        new LineChart(
            "Latency against load",
            "requests/s",
            "ms",
            latencies(steps, Knee.Step::rate, Knee.Step::latency),
            List.of(),
            List.of(new Marker("p99 target", knee.p99TargetMillis(), Tone.BAD)),
            marks),
        new LineChart(
            "Errors against load",
            "requests/s",
            "%",
            List.of(
                series("errors", Tone.PLAIN, steps, s -> new Point(s.rate(), s.errorPercent()))),
            List.of(),
            List.of(new Marker("target", knee.errorTargetPercent(), Tone.BAD)),
            marks));
  }

  private static List<Series> answers(List<DrillTimeline.Step> steps) {
    return steps.stream()
        .flatMap(step -> step.answers().keySet().stream())
        .distinct()
        .map(
            kind ->
                series(
                    kind,
                    ANSWER_TONES.getOrDefault(kind, Tone.PLAIN),
                    steps,
                    step -> new Point(step.at(), step.answers().getOrDefault(kind, 0.0))))
        .toList();
  }

  private static <T> List<Series> latencies(
      List<T> items, ToDoubleFunction<T> x, Function<T, Latency> latency) {
    return List.of(
        series("p50", Tone.PLAIN, items, i -> point(x.applyAsDouble(i), latency.apply(i).p50())),
        series("p99", Tone.PLAIN, items, i -> point(x.applyAsDouble(i), latency.apply(i).p99())));
  }

  private static List<Band> bands(DrillResult result) {
    List<Band> bands = new ArrayList<>();
    for (PhaseSummary phase : result.phases()) {
      boolean faulty = phase.conditions().stream().anyMatch(text -> text.startsWith("fault"));
      bands.add(
          new Band(
              phase.name(),
              phase.start(),
              phase.start() + phase.seconds(),
              faulty ? Tone.BAD : Tone.MUTED));
    }
    List<DrillTimeline.Interval> intervals = result.timeline().breakerOpen();
    boolean several = intervals.stream().map(DrillTimeline.Interval::target).distinct().count() > 1;
    for (DrillTimeline.Interval open : intervals) {
      String state =
          switch (open.state()) {
            case OPEN -> "open";
            case PARTLY_OPEN -> "open on some instances";
            case HALF_OPEN -> "half-open";
          };
      String label = several ? state + ": " + open.target() : "breaker " + state;
      Tone tone = open.state() == DrillTimeline.Openness.OPEN ? Tone.WARN : Tone.MUTED;
      bands.add(new Band(label, open.from(), open.to(), tone));
    }
    return bands;
  }

  private static LineChart overTime(
      String title, String unit, List<Series> lines, DrillResult result) {
    List<Series> spanning =
        lines.stream()
            .map(
                line ->
                    new Series(line.name(), line.tone(), toEdges(line.points(), result.phases())))
            .toList();
    return new LineChart(title, "seconds", unit, spanning, bands(result), List.of(), List.of());
  }

  /**
   * Carries each phase's first and last values to its edges. A line drawn straight from one phase
   * to the next would show a fault's effect before the fault began.
   */
  private static List<Point> toEdges(List<Point> points, List<PhaseSummary> phases) {
    List<Point> line = new ArrayList<>();
    int from = 0;
    for (int i = 0; i < phases.size(); i++) {
      PhaseSummary phase = phases.get(i);
      double next = i + 1 < phases.size() ? phases.get(i + 1).start() : Double.POSITIVE_INFINITY;
      int to = from;
      while (to < points.size() && points.get(to).x() <= next) {
        to++;
      }
      if (to > from) {
        line.add(new Point(phase.start(), points.get(from).y()));
        line.addAll(points.subList(from, to));
        line.add(new Point(phase.start() + phase.seconds(), points.get(to - 1).y()));
      }
      from = to;
    }
    return line;
  }

  /** Draws each rate level over its own stretch. A slope would reach into the next one. */
  private static Series stepped(
      String name,
      Tone tone,
      List<DrillTimeline.Rates> rates,
      ToDoubleFunction<DrillTimeline.Rates> rate) {
    List<Point> points = new ArrayList<>();
    for (DrillTimeline.Rates each : rates) {
      points.add(new Point(each.at() - each.seconds() / 2, rate.applyAsDouble(each)));
      points.add(new Point(each.at() + each.seconds() / 2, rate.applyAsDouble(each)));
    }
    return new Series(name, tone, points);
  }

  private static <T> Series series(
      String name, Tone tone, List<T> items, Function<T, Point> point) {
    return new Series(name, tone, items.stream().map(point).toList());
  }

  private static Point point(double x, @Nullable Double y) {
    return new Point(x, y == null ? Double.NaN : y);
  }
}
