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

  private Summaries() {}

  static List<PhaseSummary> phases(List<PhaseRecord> records, Set<String> watched) {
    return records.stream().map(record -> phase(record, watched)).toList();
  }

  static DrillTimeline timeline(List<PhaseRecord> records, Set<String> watched) {
    return records.stream()
        .map(PhaseRecord::whole)
        .reduce(Span::then)
        .map(
            all ->
                TimelineSummary.of(
                    records, all, names(all, watched).stream().limit(MAX_PLOTTED).toList()))
        .orElse(new DrillTimeline(List.of(), List.of(), List.of()));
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
}
