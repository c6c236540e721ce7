package dev.fusebox.control.fleet;

import dev.fusebox.control.Distribution;
import dev.fusebox.control.History;
import dev.fusebox.control.History.Step;
import dev.fusebox.control.Outcomes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
    Map<Long, Step> merged = new TreeMap<>();
    byMember
        .flatMap(List::stream)
        .forEach(
            step -> {
              long time = step.time() - Math.floorMod(step.time(), length);
              if (time > after && time <= lastWhole) {
                Step empty = new Step(time, Outcomes.NONE, 0, 0, 0, 0, 0, null, Distribution.EMPTY);
                merged.put(time, plus(merged.getOrDefault(time, empty), step));
              }
            });
    return List.copyOf(merged.values());
  }

  private static Step plus(Step sum, Step more) {
    return new Step(
        sum.time(),
        sum.outcomes().plus(more.outcomes()),
        sum.fallbacks() + more.fallbacks(),
        sum.retries() + more.retries(),
        sum.injected() + more.injected(),
        sum.attempts() + more.attempts(),
        sum.sent() + more.sent(),
        TargetMerge.worse(sum.breaker(), more.breaker()),
        sum.latency().plus(more.latency()));
  }
}
