package dev.fusebox.core.fault;

import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.tester.Testers;
import dev.fusebox.core.tester.trace.Trace;
import dev.fusebox.core.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The faults in force, and those that ended lately. A change is in force when its method returns.
 *
 * <p>Weaving a class registers its targets here, so nothing that may weave, or load the
 * application's classes, runs under this object's lock.
 */
public final class Faults {
  private static final int MAX_FAULTS = 2_000;
  private static final int MAX_MATCHED = 200;
  private static final int MAX_ENDED = 200;
  private static final long KEEP_ENDED_MILLIS = 10 * 60 * 1000;

  /** What faults need from the JVM that they are in. */
  public interface Host {
    /** The loaders in which to look for an exception that a fault names. */
    default Iterable<ClassLoader> loaders() {
      return List.of(ClassLoader.getSystemClassLoader());
    }

    /** Faults were added or have ended; see {@link #patterns}. No lock is held. */
    default void faultsChanged() {}
  }

  private final Clock clock;
  private final EventLog events;
  private final Host host;
  private final Testers testers;
  private final Map<String, ActiveFault> rules = new LinkedHashMap<>();
  private final Set<FaultPoint> points = new LinkedHashSet<>();
  private final ArrayDeque<Fault> ended = new ArrayDeque<>();
  private final DownFaults downFaults = new DownFaults();
  private long stopAlls;

  public Faults(Clock clock, EventLog events, Host host) {
    this.clock = clock;
    this.events = events;
    this.host = host;
    this.testers = new Testers(clock);
  }

  public Faults(Clock clock, EventLog events) {
    this(clock, events, new Host() {});
  }

  /** Gives a point the faults that cover it, now and later. */
  public synchronized void register(FaultPoint point) {
    if (points.add(point)) {
      for (ActiveFault rule : rules.values()) {
        point.offer(rule);
      }
    }
  }

  public synchronized void unregister(FaultPoint point) {
    points.remove(point);
  }

  /** Puts a fault in force, and describes it as it is once the host has been told. */
  public Fault add(FaultSpec spec) {
    Matcher matcher = new Matcher(spec);
    String id = spec.id() == null ? Fault.newId() : spec.id();
    String error = spec.error();
    NamedError named =
        error == null || error.equals(FaultSpec.NATURAL_ERROR)
            ? null
            : new NamedError(error, host.loaders(), id, events);
    ActiveFault rule = new ActiveFault(id, spec, matcher, named, clock);
    install(rule);
    String lease = Durations.format(spec.lease());
    log(rule, Event.Type.FAULT_ADDED, "added for " + lease + ": " + spec.effect());
    if (rule.isDown()) {
      downFaults.started();
    }
    host.faultsChanged();
    return describe(List.of(rule), null).get(0);
  }

  private synchronized void install(ActiveFault rule) {
    if (rules.size() >= MAX_FAULTS) {
      throw new IllegalArgumentException("2,000 faults are in force already; end some first");
    }
    if (rules.containsKey(rule.id)) {
      throw new IllegalArgumentException("a fault with the id " + rule.id + " is in force");
    }
    if (rule.spec.whenHeader() != null) {
      testers.holdStarts(TesterHeader.parse(rule.spec.whenHeader()));
    }
    rules.put(rule.id, rule);
    downFaults.update(rules.values());
    for (FaultPoint point : points) {
      point.offer(rule);
    }
  }

  /** Starts a tester's trace and its fault, in place of the earlier ones. */
  public synchronized void startTrace(TraceOrder order) {
    Trace trace = new Trace(order, clock);
    TraceFault.of(testers.startTrace(trace)).arm(trace, clock);
  }

  public DownFaults downFaults() {
    return downFaults;
  }

  /** Those who send the headers that faults are held to. */
  public Testers testers() {
    return testers;
  }

  /** Starts a fault's lease again from now: the given one, or with null its own. */
  public synchronized Fault renew(String id, @Nullable Duration lease) {
    ActiveFault rule = find(id);
    Duration length = lease == null ? rule.spec.lease() : lease;
    FaultSpec.checkLease(length);
    rule.renew(length);
    return describe(List.of(rule), null).get(0);
  }

  public void remove(String id) {
    synchronized (this) {
      end(List.of(find(id)), "removed");
    }
    host.faultsChanged();
  }

  private ActiveFault find(String id) {
    ActiveFault rule = rules.get(id);
    if (rule == null || rule.hasEnded()) {
      throw new NotFoundException("no fault with the id " + id + " is in force");
    }
    return rule;
  }

  /** Ends every fault, and raises {@link #stopAlls}. */
  public void stopAll() {
    synchronized (this) {
      stopAlls++;
      events.add(null, Event.Type.STOP_ALL, "Stop-all: every fault ends.");
      end(List.copyOf(rules.values()), "stopped");
      testers.all().forEach(tester -> TraceFault.of(tester).close());
    }
    host.faultsChanged();
  }

  /** Ends every fault because the agent is leaving. The host is not told. */
  public synchronized void close() {
    end(List.copyOf(rules.values()), "ended by the detach");
    testers.close();
  }

  public synchronized long stopAlls() {
    return stopAlls;
  }

  /** Clears away the faults whose lease has run out, and wakes the calls that they hold. */
  public void tick(long now) {
    synchronized (this) {
      List<ActiveFault> expired = new ArrayList<>();
      for (ActiveFault rule : rules.values()) {
        if (rule.lease().isOver(now)) {
          expired.add(rule);
        }
      }
      if (expired.isEmpty()) {
        return;
      }
      end(expired, "expired");
    }
    host.faultsChanged();
  }

  private void end(List<ActiveFault> ending, String how) {
    for (ActiveFault rule : ending) {
      rule.end();
      rules.remove(rule.id);
      if (rule.spec.whenHeader() != null) {
        testers.holdEnded(TesterHeader.parse(rule.spec.whenHeader()));
      }
    }
    downFaults.update(rules.values());
    for (Fault fault : describe(ending, System.currentTimeMillis())) {
      if (ended.size() == MAX_ENDED) {
        ended.removeFirst();
      }
      ended.addLast(fault);
    }
    for (FaultPoint point : points) {
      point.dropEnded();
    }
    for (ActiveFault rule : ending) {
      long hits = rule.hits();
      log(rule, Event.Type.FAULT_ENDED, how + " after " + hits + (hits == 1 ? " hit" : " hits"));
    }
  }

  private void log(ActiveFault rule, Event.Type type, String what) {
    String note = rule.spec.note() == null ? "" : " (" + rule.spec.note() + ")";
    events.add(rule.spec.target(), type, "Fault " + rule.id + " " + what + note + ".");
  }

  /** The faults in force, oldest first. */
  public List<Fault> list() {
    tick(clock.nanoTime());
    synchronized (this) {
      return describe(List.copyOf(rules.values()), null);
    }
  }

  /** The faults that ended in the last 10 minutes, at most 200. */
  public List<Fault> ended() {
    tick(clock.nanoTime());
    long since = System.currentTimeMillis() - KEEP_ENDED_MILLIS;
    synchronized (this) {
      ended.removeIf(fault -> fault.endedAt() != null && fault.endedAt() < since);
      return List.copyOf(ended);
    }
  }

  /** The patterns of the faults in force. */
  public synchronized Set<TargetPattern> patterns() {
    Set<TargetPattern> patterns = new LinkedHashSet<>();
    for (ActiveFault rule : rules.values()) {
      patterns.add(rule.matcher.pattern());
    }
    return patterns;
  }

  private synchronized List<Fault> describe(List<ActiveFault> wanted, @Nullable Long endedAt) {
    Map<ActiveFault, List<String>> matched = new HashMap<>();
    for (ActiveFault rule : wanted) {
      matched.put(rule, new ArrayList<>());
    }
    for (FaultPoint point : wanted.isEmpty() ? Set.<FaultPoint>of() : points) {
      for (ActiveFault rule : point.rules()) {
        List<String> names = matched.get(rule);
        if (names != null && names.size() < MAX_MATCHED) {
          names.add(point.name());
        }
      }
    }
    long now = clock.nanoTime();
    List<Fault> faults = new ArrayList<>();
    for (ActiveFault rule : wanted) {
      long remaining = endedAt == null ? rule.lease().remainingNanos(now) : 0;
      faults.add(
          new Fault(
              rule.id,
              rule.spec,
              rule.hits(),
              matched.getOrDefault(rule, List.of()),
              rule.startedAt,
              TimeUnit.NANOSECONDS.toMillis(remaining),
              endedAt,
              List.of()));
    }
    return faults;
  }
}
