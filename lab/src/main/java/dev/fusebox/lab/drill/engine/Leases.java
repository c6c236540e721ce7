package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.report.PlainText;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds a drill's conditions as short leases, so that they end by themselves if the drill is
 * killed. Stop-all is looked for before and after every change: a step that raced with it is taken
 * back at once, when the drill closes.
 */
final class Leases implements AutoCloseable {
  static final Duration LEASE = Duration.ofSeconds(8);
  private static final Duration RENEWAL = Duration.ofSeconds(2);
  private static final int MAX_NOTE = 200;
  private static final String TRACE_HEADER = "Fusebox-Drill";

  /** A fault must have some effect. */
  private static final Duration TRACE_DELAY = Duration.ofNanos(1000);

  private final Instance instance;
  private final Agents agents;
  private final Time time;
  private final String note;
  private final String traceId = Fault.newId();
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

  Leases(Instance instance, Agents agents, Time time, String drill) {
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

  /** The request with the header by which a trace knows it. */
  LoadRequest marked(LoadRequest request) {
    Map<String, String> headers = new LinkedHashMap<>(request.headers());
    headers.put(TRACE_HEADER, traceId);
    return new LoadRequest(
        request.name(),
        request.method(),
        request.urls(),
        headers,
        request.body(),
        request.weight());
  }

  /** The calls that have been traced since the drill began, by pattern. */
  Map<String, Long> traced() {
    Map<String, Long> calls = new HashMap<>();
    effects.forEach(
        (condition, effect) -> {
          if (condition instanceof Condition.Traced trace) {
            calls.put(trace.target(), effect.hits());
          }
        });
    if (faultIds.keySet().stream().anyMatch(Condition.Traced.class::isInstance)) {
      List<Fault> faults = instance.faults();
      faultIds.forEach(
          (condition, id) -> {
            if (condition instanceof Condition.Traced trace) {
              calls.merge(trace.target(), find(faults, id).hits(), Long::sum);
            }
          });
    }
    return calls;
  }

  /** Leaves exactly these conditions in force. */
  void change(List<Condition> wanted) {
    agents.requireUndisturbed();
    if (inForce().isEmpty()) {
      renewedAt = time.now();
    }
    // Settings end first, since ending one also ends a new value of the same key.
    List.copyOf(held.keySet()).stream()
        .filter(c -> !wanted.contains(c))
        .forEach(this::measureAndEnd);
    for (Condition condition : wanted) {
      if (condition instanceof Condition.Leased leased && !held.containsKey(leased)) {
        held.put(
            leased,
            new Held(time.now(), leased.displaces(instance).filter(e -> !e.note().equals(note))));
        leased.send(instance, LEASE, note);
      }
    }
    // Faults begin first, so that no call slips through between one and the next.
    for (Condition condition : wanted) {
      FaultBuilder fault = fault(condition);
      if (fault != null && !faultIds.containsKey(condition)) {
        agents.requireUndisturbed();
        String id = Fault.newId();
        faultIds.put(condition, id);
        instance.addFault(fault.id(id).lease(LEASE).note(note).build());
      }
    }
    List.copyOf(faultIds.keySet()).stream()
        .filter(c -> !wanted.contains(c))
        .forEach(this::measureAndRemove);
    agents.requireUndisturbed();
  }

  private @Nullable FaultBuilder fault(Condition condition) {
    if (condition instanceof Condition.Traced trace) {
      return FaultSpec.on(trace.target())
          .delay(TRACE_DELAY)
          .whenHeader(TRACE_HEADER + "=" + traceId);
    }
    return condition instanceof Condition.Injected injected ? injected.spec().toBuilder() : null;
  }

  /** Renews the leases if they are due. */
  void keep() {
    long age = time.now() - renewedAt;
    if (age < RENEWAL.toNanos() || inForce().isEmpty()) {
      return;
    }
    if (age > LEASE.toNanos()) {
      throw new CouldNotRun(
          "The drill stood still for "
              + Amounts.nanos((double) age)
              + ", so its faults and settings lapsed.");
    }
    renewedAt = time.now();
    try {
      faultIds.values().forEach(id -> instance.renewFault(id, LEASE));
    } catch (NotFoundException e) {
      throw faultTaken();
    }
    held.keySet().forEach(leased -> leased.send(instance, LEASE, note));
  }

  /** Ends whatever is still in force. What cannot be reached now lapses with its lease. */
  @Override
  public void close() {
    faultIds.values().forEach(id -> attempt(() -> instance.removeFault(id)));
    faultIds.clear();
    List.copyOf(held.keySet()).forEach(leased -> attempt(() -> end(leased)));
  }

  private void measureAndEnd(Condition.Leased leased) {
    effects.merge(leased, new Effect(leased.applies(instance), 0), Effect::plus);
    end(leased);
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

  private void end(Condition.Leased leased) {
    Held lease = Objects.requireNonNull(held.remove(leased));
    leased.send(instance, Instance.ENDING_LEASE, note);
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
