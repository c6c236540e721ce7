package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.BreakerState;
import dev.fusebox.lab.drill.result.DrillTimeline;
import dev.fusebox.lab.drill.result.DrillTimeline.Interval;
import dev.fusebox.lab.drill.result.DrillTimeline.Openness;
import dev.fusebox.lab.drill.result.DrillTimeline.Rates;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the timeline that a report plots. A breaker is drawn as open only where the verdict counts
 * it so, and no rate is averaged across the edge of such a time.
 */
final class TimelineSummary {
  private static final int MAX_POINTS = 600;

  private TimelineSummary() {}

  static DrillTimeline of(List<PhaseRecord> records, Span all, List<String> targets) {
    List<Interval> open = targets.stream().flatMap(name -> intervals(all, name).stream()).toList();
    Set<Double> edges =
        open.stream()
            .flatMap(interval -> Stream.of(interval.from(), interval.to()))
            .collect(Collectors.toSet());
    List<DrillTimeline.Traffic> traffic = new ArrayList<>();
    for (String name : targets) {
      List<Rates> rates = new ArrayList<>();
      records.forEach(record -> addRates(record, name, all.seconds() / MAX_POINTS, edges, rates));
      traffic.add(new DrillTimeline.Traffic(name, rates));
    }
    return new DrillTimeline(
        records.stream().flatMap(record -> record.steps().stream()).toList(), traffic, open);
  }

  private static void addRates(
      PhaseRecord record, String name, double leastSeconds, Set<Double> edges, List<Rates> rates) {
    double width = Math.max(Math.max(0.5, leastSeconds), record.rate() > 0 ? 4 / record.rate() : 0);
    List<Sample> samples = record.steady().samples();
    Sample last = record.steady().last();
    Sample from = samples.get(0);
    for (Sample to : samples) {
      double seconds = to.at() - from.at();
      boolean ends =
          edges.contains(to.at())
              || to.at() == last.at()
              || (seconds >= width && last.at() - to.at() >= width / 2);
      if (ends && seconds > 0) {
        // A target that was not yet being watched is missing from a sample, not idle.
        if (!from.names(name).isEmpty() && !to.names(name).isEmpty()) {
          TargetCounts c = Span.between(from, to).counts(name);
          rates.add(
              new Rates(
                  to.at() - seconds / 2,
                  seconds,
                  c.calls() / seconds,
                  c.retries() / seconds,
                  c.sent() / seconds));
        }
        from = to;
      }
    }
  }

  private static List<Interval> intervals(Span all, String name) {
    List<Interval> intervals = new ArrayList<>();
    List<Sample> samples = all.samples();
    for (int i = 1; i < samples.size(); i++) {
      Sample from = samples.get(i - 1);
      Sample to = samples.get(i);
      Openness state = openness(from, to, name);
      if (state == null || to.at() <= from.at()) {
        continue;
      }
      Interval before = intervals.isEmpty() ? null : intervals.get(intervals.size() - 1);
      if (before != null && before.state() == state && before.to() == from.at()) {
        intervals.set(intervals.size() - 1, new Interval(name, before.from(), to.at(), state));
      } else {
        intervals.add(new Interval(name, from.at(), to.at(), state));
      }
    }
    return intervals;
  }

  /** Null while the breakers were closed, or were just opening or closing. */
  private static @Nullable Openness openness(Sample from, Sample to, String name) {
    List<String> members =
        to.members().keySet().stream().filter(id -> to.breaker(id, name).isPresent()).toList();
    long open =
        members.stream()
            .filter(id -> from.isSteadilyOpen(id, name) && to.isSteadilyOpen(id, name))
            .count();
    if (open > 0) {
      return open == members.size() ? Openness.OPEN : Openness.PARTLY_OPEN;
    }
    boolean probing =
        members.stream().anyMatch(id -> from.is(id, name, BreakerState.HALF_OPEN))
            || to.transitions().stream()
                .anyMatch(t -> t.target().equals(name) && t.to() == BreakerState.HALF_OPEN);
    return probing ? Openness.HALF_OPEN : null;
  }
}
