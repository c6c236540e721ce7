package dev.fusebox.dashboard.view;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.Setting;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import dev.fusebox.dashboard.why.Insight;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One line of the live stream.
 *
 * @param full whether it stands by itself, rather than on the frame before
 * @param commands each fault as a command line, by id
 * @param changes all that is not as deployed
 * @param breakers in a fleet, the breakers of each member that answers
 * @param targets those that are new, or whose guards or dependencies changed
 * @param rows the others whose figures changed
 */
record Frame(
    long now,
    long intervalMillis,
    boolean full,
    Status status,
    List<Fault> faults,
    Map<String, String> commands,
    Switches switches,
    List<Setting> liveSettings,
    List<LiveChange> changes,
    List<TesterView> testers,
    Map<String, Breakers> breakers,
    List<Insight> insights,
    List<Event> events,
    List<?> drills,
    List<TargetStats> targets,
    List<Row> rows,
    List<String> removed) {

  Frame asFull(List<Event> allEvents, List<TargetStats> allTargets) {
    return new Frame(
        now,
        intervalMillis,
        true,
        status,
        faults,
        commands,
        switches,
        liveSettings,
        changes,
        testers,
        breakers,
        insights,
        allEvents,
        drills,
        allTargets,
        List.of(),
        List.of());
  }

  /** How many breakers a member has, and how many of them are not closed. */
  record Breakers(long all, long open) {
    static Breakers among(List<TargetStats> targets) {
      List<BreakerStats> all =
          targets.stream().map(TargetStats::breaker).filter(Objects::nonNull).toList();
      return new Breakers(
          all.size(), all.stream().filter(each -> each.state() != BreakerState.CLOSED).count());
    }
  }

  /** Sent in place of a frame that could not be read. */
  record Failure(long now, long intervalMillis, boolean full, String error) {}
}
