package dev.fusebox.junit;

import static java.util.stream.Collectors.toMap;

import dev.fusebox.control.Event;
import dev.fusebox.control.Instance;
import dev.fusebox.control.TargetStats;
import java.util.Map;
import java.util.function.ToLongFunction;

/** An agent's totals and last event at one moment, from which assertions count. */
record Baseline(Map<String, TargetStats> targets, long lastEvent) {
  static Baseline of(Instance instance) {
    return new Baseline(
        instance.targets().stream().collect(toMap(TargetStats::name, target -> target)),
        instance.events(0).stream().mapToLong(Event::seq).max().orElse(0));
  }

  /** How much one of a target's counts has risen since. */
  long rise(TargetStats now, ToLongFunction<TargetStats> count) {
    TargetStats then = targets.get(now.name());
    return count.applyAsLong(now) - (then == null ? 0 : count.applyAsLong(then));
  }
}
