package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Fault;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.report.PlainText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Holds a drill's conditions as short leases, so that they end by themselves if the drill is
 * killed. Stop-all is looked for before and after every change: a step that raced with it is taken
 * back at once, when the drill closes.
 */
final class Leases implements AutoCloseable {
  static final Duration LEASE = Duration.ofSeconds(8);
  private static final Duration RENEWAL = Duration.ofSeconds(2);
  private static final int MAX_NOTE = 200;

  private final Instance instance;
  private final Agents agents;
  private final Time time;
  private final String note;
  private final DrillTester tester;
  private final Map<Condition, String> faultIds = new LinkedHashMap<>();
  private final Map<Condition.Leased, Held> held = new LinkedHashMap<>();
  private final Map<Condition, Effect> effects = new LinkedHashMap<>();
  private long renewedAt;

  /**
   * What a condition did: whether it matched anything, and for a fault, how many attempts it hit.
   */
  record Effect(boolean matched, long hits) {
    Effect plus(Effect other) {
      return new Effect(matched || other.matched, hits + other.hits);
    }
  }

  private record Held(long since, Optional<Condition.Earlier> displaced) {}

  Leases(Instance instance, Agents agents, DrillTester tester, Time time, String drill) {
    this.tester = tester;
    this.instance = instance;
    this.agents = agents;
    this.time = time;
    String text = PlainText.line("Drill: " + drill);
    this.note = text.substring(0, Math.min(text.length(), MAX_NOTE));
  }

  Set<Condition> inForce() {
    Set<Condition> all = new HashSet<>(faultIds.keySet());
    all.addAll(held.keySet());
    return all;
  }

  /** What each condition that has ended did. */
  Map<Condition, Effect> effects() {
    return effects;
  }

  /** Has the agents keep the drill's requests apart, until the drill closes or ends that itself. */
  void beginTester() {
    if (holdsNothing()) {
      renewedAt = time.now();
    }
    tester.begin();
  }

  private boolean holdsNothing() {
    return inForce().isEmpty() && !tester.isKept();
  }

  /** Leaves exactly these conditions in force. */
  void change(List<Condition> wanted) {
    agents.requireUndisturbed();
    if (holdsNothing()) {
      renewedAt = time.now();
    }
    // Settings end first, since ending one also ends a new value of the same key.
    List<Condition.Leased> ending =
        held.keySet().stream().filter(c -> !wanted.contains(c)).toList();
    ending.forEach(c -> effects.merge(c, new Effect(c.applies(instance), 0), Effect::plus));
    LeasedChange.latestFirst(ending).forEach(this::end);
    List<Condition.Leased> beginning = new ArrayList<>();
    for (Condition condition : wanted) {
      if (condition instanceof Condition.Leased leased && !held.containsKey(leased)) {
        beginning.add(leased);
      }
    }
    LeasedChange.of(beginning).forEach(this::begin);
    // Faults begin first, so that no call slips through between one and the next.
    for (Condition condition : wanted) {
      if (condition instanceof Condition.Injected injected && !faultIds.containsKey(condition)) {
        agents.requireUndisturbed();
        String id = Fault.newId();
        faultIds.put(condition, id);
        instance.addFault(injected.spec().toBuilder().id(id).lease(LEASE).note(note).build());
      }
    }
    List.copyOf(faultIds.keySet()).stream()
        .filter(c -> !wanted.contains(c))
        .forEach(this::measureAndRemove);
    agents.requireUndisturbed();
  }

  /** Renews the leases if they are due. */
  void keep() {
    long age = time.now() - renewedAt;
    if (age < RENEWAL.toNanos() || holdsNothing()) {
      return;
    }
    if (age > LEASE.toNanos()) {
      throw new CouldNotRun(
          "The drill stood still for "
              + Amounts.nanos((double) age)
              + ", so its faults and settings lapsed.");
    }
    renewedAt = time.now();
    tester.renew();
    try {
      faultIds.values().forEach(id -> instance.renewFault(id, LEASE));
    } catch (NotFoundException e) {
      throw faultTaken();
    }
    LeasedChange.of(held.keySet()).forEach(change -> change.send(instance, LEASE, note));
  }

  /** Ends whatever is still in force. What cannot be reached now lapses with its lease. */
  @Override
  public void close() {
    faultIds.values().forEach(id -> attempt(() -> instance.removeFault(id)));
    faultIds.clear();
    LeasedChange.latestFirst(held.keySet()).forEach(change -> attempt(() -> end(change)));
    attempt(tester::end);
  }

  private void begin(LeasedChange change) {
    for (Condition.Leased leased : change.conditions()) {
      held.put(
          leased,
          new Held(time.now(), leased.displaces(instance).filter(e -> !e.note().equals(note))));
    }
    change.send(instance, LEASE, note);
  }

  private void measureAndRemove(Condition injected) {
    String id = Objects.requireNonNull(faultIds.get(injected));
    Fault fault = find(instance.faults(), id);
    effects.merge(
        injected,
        new Effect(fault.hits() > 0 || !fault.matched().isEmpty(), fault.hits()),
        Effect::plus);
    instance.removeFault(id);
    faultIds.remove(injected);
  }

  private Fault find(List<Fault> faults, String id) {
    return faults.stream().filter(f -> f.id().equals(id)).findFirst().orElseThrow(this::faultTaken);
  }

  private void end(LeasedChange change) {
    List<Held> leases =
        change.conditions().stream().map(c -> Objects.requireNonNull(held.remove(c))).toList();
    change.send(instance, Instance.ENDING_LEASE, note);
    leases.forEach(this::restoreDisplaced);
  }

  private void restoreDisplaced(Held lease) {
    lease
        .displaced()
        .ifPresent(
            earlier -> {
              Duration left =
                  Duration.ofMillis(earlier.remainingMillis())
                      .minusNanos(time.now() - lease.since());
              if (left.toMillis() > 0) {
                earlier.condition().send(instance, left, earlier.note());
              }
            });
  }

  private CouldNotRun faultTaken() {
    agents.requireUndisturbed();
    return new CouldNotRun("Somebody removed the drill's fault before its time.");
  }

  private static void attempt(Runnable ending) {
    try {
      ending.run();
    } catch (RuntimeException e) {
      // It has ended already, was never taken, or is out of reach and will lapse.
    }
  }
}
