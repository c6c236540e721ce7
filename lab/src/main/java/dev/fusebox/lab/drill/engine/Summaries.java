package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Latency;
import dev.fusebox.lab.drill.result.DrillTimeline;
import dev.fusebox.lab.drill.result.PhaseSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Summarises a drill's records for its report. */
final class Summaries {
  private static final int MAX_LISTED = 12;
  private static final int MAX_PLOTTED = 6;
  private static final int MAX_POINTS = 600;

  private Summaries() {}

  static List<PhaseSummary> phases(List<PhaseRecord> records, Set<String> watched) {
    return records.stream().map(record -> phase(record, watched)).toList();
  }

  static DrillTimeline timeline(List<PhaseRecord> records, Set<String> watched) {
    List<DrillTimeline.Step> steps =
        records.stream().flatMap(record -> record.steps().stream()).toList();
    List<DrillTimeline.Traffic> traffic = new ArrayList<>();
    List<DrillTimeline.Interval> open = new ArrayList<>();
    records.stream()
        .map(PhaseRecord::whole)
        .reduce(Span::then)
        .ifPresent(
            all -> {
              for (String name : names(all, watched).stream().limit(MAX_PLOTTED).toList()) {
                traffic.add(new DrillTimeline.Traffic(name, rates(records, name, all.seconds())));
                open.addAll(openIntervals(all, name));
              }
            });
    return new DrillTimeline(steps, traffic, open);
  }

  private static PhaseSummary phase(PhaseRecord record, Set<String> watched) {
    Span span = record.whole();
    List<PhaseSummary.Target> targets = new ArrayList<>();
    // Only a closed record ends with a sample of every target.
    for (String name :
        watched.isEmpty() && record.isClosed() ? span.called() : names(span, watched)) {
      TargetCounts c = span.counts(name);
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
        record.phase.conditions.stream().map(Condition::describe).toList(),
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

  private static List<DrillTimeline.Rates> rates(
      List<PhaseRecord> records, String name, double total) {
    List<DrillTimeline.Rates> rates = new ArrayList<>();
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
            TargetCounts c = step.counts(name);
            rates.add(
                new DrillTimeline.Rates(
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

  private static List<DrillTimeline.Interval> openIntervals(Span all, String name) {
    List<DrillTimeline.Interval> intervals = new ArrayList<>();
    Sample since = null;
    for (Sample sample : all.samples()) {
      boolean open = !sample.isClosed(name);
      if (open && since == null) {
        since = sample;
      } else if (!open && since != null) {
        intervals.add(new DrillTimeline.Interval(name, since.at(), sample.at()));
        since = null;
      }
    }
    if (since != null) {
      intervals.add(new DrillTimeline.Interval(name, since.at(), all.last().at()));
    }
    return intervals;
  }
}
