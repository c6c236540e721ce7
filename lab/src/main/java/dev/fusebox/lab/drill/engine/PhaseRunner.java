package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Instance;
import dev.fusebox.lab.load.Load;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script's phases, on the drill's own thread.
 *
 * <p>The load goes on from one phase into the next, unless the conditions change. Then it is held
 * until the requests of judged phases have their answers, so that each is judged under the
 * conditions that it was sent under. Other requests get only a moment.
 */
public final class PhaseRunner implements AutoCloseable {
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long SHORT_TICK = TimeUnit.MILLISECONDS.toNanos(5);
  private static final Duration GRACE_BEFORE_NEW = Duration.ofSeconds(2);
  private static final Duration GRACE_BEFORE_END = Duration.ofMillis(250);
  private static final long HOPELESS_LAG = TimeUnit.SECONDS.toNanos(3);

  /** How long to look for other callers of another library's guard before the first fault. */
  private static final double SECONDS_BEFORE_FAULTS = 4;

  private final Instance instance;
  private final Agents agents;
  private final DrillTester tester;
  private final Leases leases;
  private final Load load;
  private final Time time;
  private final Findings findings;
  private final BooleanSupplier cancelled;
  private final long began;
  private final List<PhaseRecord> records = new ArrayList<>();
  private @Nullable ForeignGuards foreign;
  private @Nullable Sample latest;

  PhaseRunner(
      String drill,
      Instance instance,
      Load load,
      Time time,
      Findings findings,
      BooleanSupplier cancelled) {
    this.instance = instance;
    this.agents = new Agents(instance);
    this.tester = new DrillTester(agents);
    this.leases = new Leases(instance, agents, tester, time, drill);
    this.load = load;
    this.time = time;
    this.findings = findings;
    this.cancelled = cancelled;
    this.began = time.now();
    findings.describe(agents.describe());
  }

  public Findings findings() {
    return findings;
  }

  /** The agents as one, for reading. Changes go through a phase's conditions. */
  public Instance instance() {
    return instance;
  }

  /** Each agent's answer, by its id. */
  public <T> Map<String, T> ask(Function<Instance, T> question) {
    return agents.ask(question);
  }

  /** Samples the matching targets ten times a second from now on, and plots them. */
  public void watch(String pattern) {
    agents.watch(pattern);
  }

  /**
   * Keeps the drill's requests apart from now on, if the agents can: they get guards of their own,
   * faults hit only them, and samples hold only their calls. A phase that sends nothing is exempt.
   */
  public void keepApart() {
    leases.beginTester();
    foreign = new ForeignGuards(sample(true));
  }

  public boolean isApart() {
    return tester.isKept();
  }

  /**
   * Goes back to the guards and counts that everybody shares, for requests that the agents cannot
   * follow. Faults then hit all callers.
   */
  public void share() {
    settle();
    tester.end();
    findings.describe(
        "Nobody else calls its targets, so it uses the guards and counts that all callers share.");
  }

  /**
   * Stops the load and samples for this long, so that any call in the result comes from other
   * traffic.
   */
  public Span listen(double seconds) {
    Sample before = settle();
    double end = elapsed() + seconds;
    while (elapsed() < end) {
      tick(TICK);
    }
    return Span.between(before, sample(true)).everybody();
  }

  /** Stops the load, waits for every answer, and completes the last phase's record. */
  public Sample settle() {
    return pause(
        current().map(record -> record.phase.timeout).orElse(Duration.ZERO).plusSeconds(1));
  }

  /** Stops the load as {@link #settle} does, and puts these conditions in force. */
  public Sample prepare(List<Condition> conditions) {
    settle();
    leases.change(conditions);
    return sample(true);
  }

  /** Runs a phase to its end. Its load and conditions stay on until the next call. */
  public PhaseRecord run(DrillPhase phase) {
    tryFaults(phase);
    return play(phase);
  }

  /**
   * Where others use a foreign guard on the requests' path, sends single requests under a phase's
   * new faults first. One failure opens no breaker, and shows whether the load would.
   */
  private void tryFaults(DrillPhase phase) {
    ForeignGuards guards = foreign;
    boolean newFaults =
        phase.conditions.stream()
            .anyMatch(
                c -> c instanceof Condition.Injected && !leases.inForce().contains(tester.hold(c)));
    if (guards == null
        || latest == null
        || phase.rate == 0
        || !newFaults
        || ForeignGuards.onPath(latest).isEmpty()) {
      return;
    }
    if (elapsed() < SECONDS_BEFORE_FAULTS) {
      listen(SECONDS_BEFORE_FAULTS - elapsed());
    }
    if (!guards.shared(latest).isEmpty()) {
      PhaseRecord trial =
          play(
              DrillPhase.eachOnce("trial", phase.requests, phase.rate, phase.timeout)
                  .under(phase.conditions));
      settle();
      guards.requireUntouched(trial.whole());
    }
  }

  private PhaseRecord play(DrillPhase phase) {
    List<Condition> conditions =
        phase.rate > 0 ? phase.conditions.stream().map(tester::hold).toList() : phase.conditions;
    Set<Condition> inForce = leases.inForce();
    boolean changing = !inForce.equals(Set.copyOf(conditions));
    Sample before;
    if (!changing) {
      before = closeCurrent();
    } else if (records.stream().anyMatch(r -> !r.phase.mayFallBehind && r.tally().pending() > 0)) {
      before = settle();
    } else {
      before = pause(inForce.containsAll(conditions) ? GRACE_BEFORE_END : GRACE_BEFORE_NEW);
    }
    if (changing) {
      requireNotCancelled();
      leases.change(conditions);
      if (inForce.stream()
          .anyMatch(c -> c instanceof Condition.Leased && !conditions.contains(c))) {
        tick(2 * TICK); // An agent notices the end of a lease on its next beat.
      }
    }
    PhaseRecord record =
        new PhaseRecord(phase, before, changing ? sample(true) : before, elapsed());
    records.add(record);
    findings.begin(phase);
    if (phase.rate > 0) {
      load.offer(
          phase.requests.stream().map(tester::mark).toList(), phase.rate, phase.timeout, record);
    } else {
      load.hold();
    }
    follow(record);
    if (!phase.mayFallBehind && record.tally().isBehind()) {
      throw record.tally().fellBehind();
    }
    return record;
  }

  /** As {@link #run}, then {@link #settle}: the record is complete. */
  public PhaseRecord runAndSettle(DrillPhase phase) {
    PhaseRecord record = run(phase);
    settle();
    return record;
  }

  /** Ends the load and every condition. */
  @Override
  public void close() {
    load.hold();
    leases.close();
  }

  /** Ends the conditions, and says what each of them did. */
  Map<Condition, Leases.Effect> finish() {
    pause(GRACE_BEFORE_END);
    leases.change(List.of());
    return leases.effects();
  }

  List<PhaseRecord> records() {
    return records;
  }

  Set<String> watched() {
    return agents.watched();
  }

  private void follow(PhaseRecord record) {
    DrillPhase phase = record.phase;
    double end = record.start() + phase.seconds;
    int reported = 0;
    do {
      tick(Math.min(TICK, (long) Math.ceil((end - elapsed()) * 1e9)));
      record.add(sample(false));
      if (foreign != null) {
        foreign.requireUnharmed(
            record.whole(),
            phase.conditions.stream().anyMatch(Condition.Injected.class::isInstance));
      }
      if ((int) record.seconds() > reported) {
        reported = (int) record.seconds();
        findings.report(record);
      }
    } while (!phase.until.test(record)
        && record.tally().worstLag() < HOPELESS_LAG
        && elapsed() < end);
    if (!phase.mayFallBehind && record.tally().worstLag() >= HOPELESS_LAG) {
      throw record.tally().fellBehind();
    }
  }

  private Sample pause(Duration patience) {
    load.hold();
    long since = time.now();
    long checked = since;
    while (records.stream().anyMatch(record -> record.tally().pending() > 0)
        && time.now() - since < patience.toNanos()) {
      if (time.now() - checked < TICK) {
        sleep(SHORT_TICK);
      } else {
        tick(SHORT_TICK);
        checked = time.now();
      }
    }
    return closeCurrent();
  }

  private Sample closeCurrent() {
    Sample sample = sample(true);
    current().filter(record -> !record.isClosed()).ifPresent(record -> record.close(sample));
    return sample;
  }

  private Optional<PhaseRecord> current() {
    return records.isEmpty() ? Optional.empty() : Optional.of(records.get(records.size() - 1));
  }

  private void tick(long nanos) {
    sleep(nanos);
    agents.requireUndisturbed();
    leases.keep();
  }

  private void sleep(long nanos) {
    try {
      time.sleep(nanos);
    } catch (InterruptedException e) {
      // The flag stays clear until the leases are ended: that takes requests to the agents.
      throw new CouldNotRun("The drill was interrupted.");
    }
    requireNotCancelled();
  }

  private void requireNotCancelled() {
    if (cancelled.getAsBoolean()) {
      throw new CouldNotRun("The drill was cancelled.");
    }
  }

  private Sample sample(boolean whole) {
    latest = agents.sample(whole, this::elapsed);
    return latest;
  }

  private double elapsed() {
    return (time.now() - began) / 1e9;
  }
}
