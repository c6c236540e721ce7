package dev.fusebox.dashboard.view;

import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.Setting;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import dev.fusebox.dashboard.why.Insight;
import java.util.List;
import java.util.Map;

/**
 * One line of the live stream.
 *
 * @param full whether it stands by itself, rather than on the frame before
 * @param commands each fault as a command line, by id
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
        insights,
        allEvents,
        drills,
        allTargets,
        List.of(),
        List.of());
  }

  /** Sent in place of a frame that could not be read. */
  record Failure(long now, long intervalMillis, boolean full, String error) {}
}
