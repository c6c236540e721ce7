package dev.fusebox.dashboard.why;

import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.fleet.Fleet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Explains an instance's figures in sentences, by applying every rule of this package to a
 * snapshot.
 */
public final class Why {
  private static final int MAX_INSIGHTS = 200;

  /** The rule for fixed windows reads history, which costs too much to do for every target. */
  private static final int MAX_HISTORIES = 5;

  private Why() {}

  /** The most serious first, at most 200. */
  public static List<Insight> explain(InstanceSnapshot reading, Instance instance) {
    List<Insight> insights = new ArrayList<>();
    FleetRules.explain(reading, insights);
    FailureRules failures = new FailureRules(reading);
    failures.explain(insights);
    FaultRules.explain(reading, insights);
    int histories = 0;
    for (TargetStats target : reading.targets()) {
      new GuardRules(target, insights).explain(reading.status().redis());
      if (histories < MAX_HISTORIES && WindowEdgeRule.applies(target)) {
        histories++;
        WindowEdgeRule.explain(
                target,
                histories(instance, target.name(), WindowEdgeRule.since(target, reading.now())))
            .ifPresent(insights::add);
      }
    }
    failures.explainTheRest(insights);
    insights.sort(Comparator.comparing(Insight::severity).reversed());
    return List.copyOf(insights.subList(0, Math.min(insights.size(), MAX_INSIGHTS)));
  }

  private static Collection<History> histories(Instance instance, String target, long since) {
    try {
      return instance instanceof Fleet fleet
          ? fleet.ask(member -> member.history(target, since)).values()
          : List.of(instance.history(target, since));
    } catch (NotFoundException goneSinceTheReading) {
      return List.of();
    }
  }
}
