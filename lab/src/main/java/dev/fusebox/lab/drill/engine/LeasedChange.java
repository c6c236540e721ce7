package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Instance;
import dev.fusebox.control.SettingsChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Conditions that go to the agents in one request: all the settings of one target, or any other
 * condition alone. An agent checks each request by itself, and would refuse a setting that makes
 * sense only with its neighbour, such as {@code bulkhead.adaptive} without the bulkhead's size.
 */
record LeasedChange(List<Condition.Leased> conditions) {
  static List<LeasedChange> of(Collection<Condition.Leased> conditions) {
    Map<Object, List<Condition.Leased>> groups = new LinkedHashMap<>();
    for (Condition.Leased each : conditions) {
      Object group = each instanceof Condition.Changed setting ? setting.target() : each;
      groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(each);
    }
    return groups.values().stream().map(LeasedChange::new).toList();
  }

  /** The order in which to end them, since a later one may adjust a guard that an earlier added. */
  static List<LeasedChange> latestFirst(Collection<Condition.Leased> conditions) {
    List<LeasedChange> changes = new ArrayList<>(of(conditions));
    Collections.reverse(changes);
    return changes;
  }

  void send(Instance instance, Duration lease, String note) {
    if (!(conditions.get(0) instanceof Condition.Changed first)) {
      conditions.get(0).send(instance, lease, note);
      return;
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (Condition.Leased each : conditions) {
      Condition.Changed setting = (Condition.Changed) each;
      values.put(setting.key(), setting.value());
    }
    instance.set(new SettingsChange(first.target(), values, lease, note));
  }
}
