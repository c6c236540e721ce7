package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Latency;
import dev.fusebox.lab.drill.result.PhaseSummary;
import dev.fusebox.lab.drill.result.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Boils a drill's records down to what its report keeps. */
final class Summaries {
  private static final int MAX_LISTED = 12;
  private static final int MAX_PLOTTED = 6;
  private static final int MAX_POINTS = 600;

  private Summaries() {}

  static List<PhaseSummary> phases(List<PhaseRecord> records, Set<String> watched) {
    return records.stream().map(record -> phase(record, watched)).toList();
  }

  static Timeline timeline(List<PhaseRecord> records, Set<String> watched) {
    List<Timeline.Step> steps =
        records.stream().flatMap(record -> record.steps().stream()).toList();
    List<Timeline.Traffic> traffic = new ArrayList<>();
    List<Timeline.Interval> open = new ArrayList<>();
    records.stream()
        .map(PhaseRecord::whole)
        .reduce(Span::then)
        .ifPresent(
            all -> {
              for (String name : names(all, watched).stream().limit(MAX_PLOTTED).toList()) {
                traffic.add(new Timeline.Traffic(name, rates(records, name, all.seconds())));
                open.addAll(openIntervals(all, name));
              }
            });
    return new Timeline(steps, traffic, open);
  }

  private static PhaseSummary phase(PhaseRecord record, Set<String> watched) {
    Span span = record.whole();
    List<PhaseSummary.Target> targets = new ArrayList<>();
    // Only a closed record ends with a sample of every target.
    for (String name :
        watched.isEmpty() && record.isClosed() ? span.called() : names(span, watched)) {
      Counts c = span.counts(name);
      if (targets.size() < MAX_LISTED) {
        targets.add(
            new PhaseSummary.Target(
                name,
                c.calls(),
                c.outcomes(),
                c.fallbacks(),
                c.retries(),
                c.attempts(),
                c.injected(),
                c.sent()));
      }
    }
    return new PhaseSummary(
        record.name(),
        record.start(),
        record.seconds(),
        record.rate(),
        record.phase.conditions.stream()
            .filter(condition -> !(condition instanceof Condition.Traced))
            .map(Condition::describe)
            .toList(),
        record.tally().requests(),
        record.tally().counts(),
        Latency.of(record.tally().latency()),
        targets);
  }

  private static List<String> names(Span span, Set<String> watched) {
    return watched.stream()
        .flatMap(pattern -> span.last().names(pattern).stream())
        .distinct()
        .toList();
  }

  private static List<Timeline.Rates> rates(List<PhaseRecord> records, String name, double total) {
    List<Timeline.Rates> rates = new ArrayList<>();
    for (PhaseRecord record : records) {
      double width =
          Math.max(Math.max(0.5, total / MAX_POINTS), record.rate() > 0 ? 4 / record.rate() : 0);
      Sample from = record.steady().first();
      for (Sample to : record.steady().samples()) {
        Span step = Span.between(from, to);
        double seconds = step.seconds();
        if (seconds >= width) {
          // A target that was not yet being watched is missing from a sample, not idle.
          if (!from.names(name).isEmpty() && !to.names(name).isEmpty()) {
            Counts c = step.counts(name);
            rates.add(
                new Timeline.Rates(
                    to.at() - seconds / 2,
                    c.calls() / seconds,
                    c.retries() / seconds,
                    c.sent() / seconds));
          }
          from = to;
        }
      }
    }
    return rates;
  }

  private static List<Timeline.Interval> openIntervals(Span all, String name) {
    List<Timeline.Interval> intervals = new ArrayList<>();
    Sample since = null;
    for (Sample sample : all.samples()) {
      boolean open = !sample.isClosed(name);
      if (open && since == null) {
        since = sample;
      } else if (!open && since != null) {
        intervals.add(new Timeline.Interval(name, since.at(), sample.at()));
        since = null;
      }
    }
    if (since != null) {
      intervals.add(new Timeline.Interval(name, since.at(), all.last().at()));
    }
    return intervals;
  }
}
