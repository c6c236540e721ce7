package dev.fusebox.control.fleet;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.History;
import dev.fusebox.control.History.Step;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays the members' steps on one time axis, each in the step during which it began. */
final class HistoryMerge {
  /** An agent closes a step on its next tick. */
  private static final int TICK_SLACK_MILLIS = 200;

  private HistoryMerge() {}

  static History merge(Collection<History> histories, long after, long now) {
    return new History(
        steps(histories.stream().map(History::fine), History.FINE_MILLIS, after, now),
        steps(histories.stream().map(History::seconds), History.SECOND_MILLIS, after, now));
  }

  private static List<Step> steps(Stream<List<Step>> byMember, int length, long after, long now) {
    // A member's step can begin at the very end of ours, so ours is whole only a step later.
    long lastWhole = now - 2L * length - TICK_SLACK_MILLIS;
    Map<Long, List<Step>> byTime =
        byMember
            .flatMap(List::stream)
            .collect(
                Collectors.groupingBy(
                    step -> step.time() - Math.floorMod(step.time(), length),
                    TreeMap::new,
                    Collectors.toList()));
    return byTime.entrySet().stream()
        .filter(steps -> steps.getKey() > after && steps.getKey() <= lastWhole)
        .map(steps -> sum(steps.getKey(), steps.getValue()))
        .toList();
  }

  private static Step sum(long time, List<Step> steps) {
    BreakerState breaker = null;
    for (Step step : steps) {
      breaker = TargetMerge.worse(breaker, step.breaker());
    }
    return new Step(
        time,
        TargetMerge.outcomes(steps, Step::outcomes),
        TargetMerge.sum(steps, Step::fallbacks),
        TargetMerge.sum(steps, Step::retries),
        TargetMerge.sum(steps, Step::injected),
        TargetMerge.sum(steps, Step::attempts),
        TargetMerge.sum(steps, Step::sent),
        breaker,
        EncodedHistogram.of(EncodedHistogram.sum(steps.stream().map(Step::latency).toList())),
        steps.stream().map(Step::limit).filter(Objects::nonNull).reduce(Long::sum).orElse(null));
  }
}
