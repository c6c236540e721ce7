package dev.fusebox.dashboard.why;

import dev.fusebox.control.Fault;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Status;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Fleet;
import java.util.List;
import java.util.Map;

/**
 * An instance's figures at one moment.
 *
 * @param byMember each member's own targets; empty for one agent
 */
public record InstanceSnapshot(
    long now,
    Status status,
    List<Fault> faults,
    List<TargetStats> targets,
    Map<String, List<TargetStats>> byMember) {
  /** Reads the targets that match a pattern. */
  public static InstanceSnapshot of(Instance instance, String pattern) {
    Status status = instance.status();
    if (!(instance instanceof Fleet fleet)) {
      return new InstanceSnapshot(
          System.currentTimeMillis(),
          status,
          instance.faults(),
          instance.targets(pattern),
          Map.of());
    }
    try {
      Fleet.Targets targets = fleet.readTargets(pattern);
      return new InstanceSnapshot(
          System.currentTimeMillis(), status, fleet.faults(), targets.merged(), targets.byMember());
    } catch (UnreachableException e) {
      // The status says why, for each member.
      return new InstanceSnapshot(
          System.currentTimeMillis(), status, List.of(), List.of(), Map.of());
    }
  }
}
