package dev.fusebox.lab.drill.engine;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Event;
import dev.fusebox.control.Figures;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Status;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.lab.drill.result.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Polls each agent that takes part in a drill, and notices when the drill must be aborted. */
final class Agents {
  private static final Map<Event.Type, BreakerState> STATES =
      Map.of(
          Event.Type.BREAKER_OPENED, BreakerState.OPEN,
          Event.Type.BREAKER_HALF_OPENED, BreakerState.HALF_OPEN,
          Event.Type.BREAKER_CLOSED, BreakerState.CLOSED);

  private final Instance all;
  private final Map<String, Instance> members;
  private final Map<String, Status> atStart;
  private final Map<Instance, Long> lastEvents = new ConcurrentHashMap<>();
  private final Map<Instance, Long> lastOwnEvents = new ConcurrentHashMap<>();
  private @Nullable TesterHeader tester;
  private final Set<String> watched = new LinkedHashSet<>();
  private final Set<String> foreignOnPath = new LinkedHashSet<>();
  private long redisChanges;
  private long redisAbsences;

  private record Reading(Map<String, TargetStats> targets, List<Histograms> latencies) {}

  /** Every member's reading, and when they were taken. */
  private record Readings(double at, Map<String, Reading> byMember) {}

  Agents(Instance all) {
    this.all = all;
    this.members =
        all instanceof Fleet fleet ? fleet.members() : Map.of("pid " + all.status().pid(), all);
    this.atStart = ask(Instance::status);
    ask(member -> newEvents(member, member, lastEvents));
  }

  /** Who takes part, in a sentence. */
  String describe() {
    return Amounts.count(atStart.size(), "instance")
        + ": "
        + atStart.entrySet().stream()
            .map(e -> e.getValue().name() + " (" + e.getKey() + ")")
            .collect(joining(", "))
        + ".";
  }

  /** Has samples hold only this tester's calls from now on, or with null everybody's. */
  void countApart(@Nullable TesterHeader own) {
    tester = own;
  }

  /** Adds to the patterns whose targets are in every sample. */
  void watch(String pattern) {
    watched.add(pattern);
  }

  Set<String> watched() {
    return watched;
  }

  /** Ends the drill if stop-all was used, or if an agent has started again and lost its counts. */
  void requireUndisturbed() {
    ask(Instance::status)
        .forEach(
            (id, status) -> {
              redisAbsences += status.redis().mode() == Status.Redis.Mode.LOCAL_SHARE ? 1 : 0;
              Status before = Objects.requireNonNull(atStart.get(id));
              if (status.startedAt() != before.startedAt()) {
                throw new CouldNotRun("The agent " + id + " started again during the drill.");
              }
              if (status.stopAlls() != before.stopAlls()) {
                throw new CouldNotRun("Stop-all ended the drill.");
              }
            });
  }

  /** The watched targets; or, if {@code whole}, every target and the watched ones' latencies. */
  Sample sample(boolean whole, DoubleSupplier clock) {
    TesterHeader own = tester;
    Readings everybodys = readAll(member -> read(member, whole), clock);
    if (own == null) {
      return sample(everybodys, sharedTransitions(everybodys.at()), null);
    }
    Readings drills = readAll(member -> read(member.seenBy(own), whole), clock);
    List<Sample.Transition> shared = sharedTransitions(everybodys.at());
    List<Sample.Transition> met =
        transitions(
            ask(member -> newEvents(member, member.seenBy(own), lastOwnEvents)), drills.at());
    // The drill's requests meet the same breakers of other libraries as everybody's do.
    shared.stream()
        .filter(change -> TargetKind.of(change.target()).has(TargetKind.Trait.FOREIGN))
        .forEach(met::add);
    Sample sample = sample(drills, met, sample(everybodys, shared, null));
    foreignOnPath.addAll(ForeignGuards.onPath(sample));
    return sample;
  }

  private Readings readAll(Function<Instance, Reading> reader, DoubleSupplier clock) {
    double asked = clock.getAsDouble();
    Map<String, Reading> readings = ask(reader);
    return new Readings((asked + clock.getAsDouble()) / 2, readings);
  }

  private List<Sample.Transition> sharedTransitions(double at) {
    Map<String, List<Event>> events = ask(member -> newEvents(member, member, lastEvents));
    redisChanges +=
        events.values().stream()
            .flatMap(List::stream)
            .filter(event -> event.type() == Event.Type.REDIS)
            .count();
    return transitions(events, at);
  }

  private static List<Sample.Transition> transitions(Map<String, List<Event>> byMember, double at) {
    List<Sample.Transition> transitions = new ArrayList<>();
    byMember.forEach(
        (id, events) -> {
          for (Event event : events) {
            BreakerState state = STATES.get(event.type());
            if (state != null && event.target() != null) {
              transitions.add(new Sample.Transition(id, event.target(), state, at));
            }
          }
        });
    return transitions;
  }

  private Sample sample(
      Readings readings, List<Sample.Transition> transitions, @Nullable Sample shared) {
    Map<String, Map<String, TargetStats>> targets = new LinkedHashMap<>();
    Map<String, Histograms> latencies = new HashMap<>();
    readings
        .byMember()
        .forEach(
            (id, reading) -> {
              targets.put(id, reading.targets());
              reading.latencies().forEach(h -> latencies.merge(h.target(), h, Histograms::plus));
            });
    return new Sample(
        readings.at(), targets, transitions, latencies, redisChanges, redisAbsences, shared);
  }

  /** Every member's answer. A verdict on part of a fleet would mislead, so none may be missing. */
  <T> Map<String, T> ask(Function<Instance, T> question) {
    if (!(all instanceof Fleet fleet)) {
      return Map.of(members.keySet().iterator().next(), question.apply(all));
    }
    Map<String, T> answers = new LinkedHashMap<>(fleet.ask(question));
    answers.keySet().retainAll(members.keySet());
    for (String id : members.keySet()) {
      if (!answers.containsKey(id)) {
        throw new CouldNotRun("The agent " + id + " does not answer.");
      }
    }
    return answers;
  }

  private Reading read(Figures figures, boolean whole) {
    Set<String> sampled = new LinkedHashSet<>(watched);
    sampled.addAll(foreignOnPath);
    Map<String, TargetStats> targets = new LinkedHashMap<>();
    for (String pattern : whole ? Set.of("*") : sampled) {
      figures.targets(pattern).forEach(target -> targets.put(target.name(), target));
    }
    Map<String, Histograms> latencies = new HashMap<>();
    if (whole) {
      watched.forEach(
          pattern -> figures.histograms(pattern).forEach(h -> latencies.put(h.target(), h)));
    }
    return new Reading(targets, List.copyOf(latencies.values()));
  }

  private static List<Event> newEvents(Instance member, Figures figures, Map<Instance, Long> seen) {
    List<Event> events = figures.events(seen.getOrDefault(member, 0L));
    events.forEach(event -> seen.merge(member, event.seq(), Math::max));
    return events;
  }
}
