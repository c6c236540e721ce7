package dev.fusebox.dashboard.view;

import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.Instance;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.Setting;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.remote.RemoteInstance;
import dev.fusebox.dashboard.why.InstanceSnapshot;
import dev.fusebox.dashboard.why.Why;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Makes the stream's frames, each from the one before. One thread uses it, for all readers. */
public final class Frames {
  private static final int MAX_EVENTS = 200;

  private final Instance instance;
  private final Supplier<List<?>> drills;
  private final Deque<Event> events = new ArrayDeque<>();
  private Map<String, TargetStats> previous = Map.of();

  /** One moment, for a reader that has the frame before and for one that does not. */
  public record Pair(Object change, Object full, int targets) {}

  public Frames(Instance instance, Supplier<List<?>> drills) {
    this.instance = instance;
    this.drills = drills;
  }

  /** Reads the instance. If that fails the frame says why, and the next one is whole. */
  public Pair next(long intervalMillis) {
    try {
      return read(intervalMillis);
    } catch (RuntimeException e) {
      previous = Map.of();
      Frame.Failure failure =
          new Frame.Failure(
              System.currentTimeMillis(),
              intervalMillis,
              false,
              Objects.requireNonNullElse(e.getMessage(), e.toString()));
      return new Pair(failure, failure, 0);
    }
  }

  /** The agents that have a fault, if it is on only some of a fleet. */
  private List<String> addressesOf(Fault fault) {
    Map<String, Instance> members = instance instanceof Fleet fleet ? fleet.members() : Map.of();
    if (fault.instances().size() == members.size()) {
      return List.of();
    }
    return fault.instances().stream()
        .map(id -> members.get(id) instanceof RemoteInstance remote ? remote.url() : id)
        .toList();
  }

  private Pair read(long intervalMillis) {
    InstanceSnapshot reading = InstanceSnapshot.of(instance, "*");
    List<Status.Member> members = reading.status().members();
    boolean silent = !members.isEmpty() && reading.byMember().isEmpty();
    Switches switches = silent ? new Switches(List.of(), null) : instance.switches();
    List<Setting> liveSettings = silent ? List.of() : instance.liveSettings();
    // A fleet has read its members' changes along with their statuses.
    List<LiveChange> changes =
        instance instanceof Fleet fleet
            ? fleet.knownLiveChanges()
            : LiveChange.among(reading.faults(), reading.targets(), switches, liveSettings);
    List<TesterView> testers =
        silent ? List.of() : instance.testers().stream().map(TesterView::of).toList();
    Map<String, Frame.Breakers> breakers = new LinkedHashMap<>();
    reading.byMember().forEach((id, targets) -> breakers.put(id, Frame.Breakers.among(targets)));
    List<Event> fresh =
        silent ? List.of() : instance.events(events.isEmpty() ? 0 : events.getLast().seq());
    events.addAll(fresh);
    while (events.size() > MAX_EVENTS) {
      events.remove();
    }

    Map<String, TargetStats> current = new HashMap<>(2 * reading.targets().size());
    List<TargetStats> reshaped = new ArrayList<>();
    List<Row> rows = new ArrayList<>();
    for (TargetStats target : reading.targets()) {
      current.put(target.name(), target);
      TargetStats before = previous.get(target.name());
      if (before == null || !Row.suffices(before, target)) {
        reshaped.add(target);
      } else if (!Row.same(before, target)) {
        rows.add(new Row(target));
      }
    }
    List<String> removed = new ArrayList<>(previous.keySet());
    removed.removeIf(current::containsKey);
    Map<String, String> commands = new LinkedHashMap<>();
    for (Fault fault : reading.faults()) {
      commands.put(fault.id(), FaultCommandLine.of(fault.spec(), addressesOf(fault)));
    }

    Frame change =
        new Frame(
            reading.now(),
            intervalMillis,
            false,
            reading.status(),
            reading.faults(),
            commands,
            switches,
            liveSettings,
            changes,
            testers,
            breakers,
            Why.explain(reading, instance),
            fresh.subList(Math.max(0, fresh.size() - MAX_EVENTS), fresh.size()),
            drills.get(),
            reshaped,
            rows,
            removed);
    Frame full = change.asFull(List.copyOf(events), reading.targets());
    boolean first = previous.isEmpty();
    previous = current;
    return new Pair(first ? full : change, full, current.size());
  }
}
