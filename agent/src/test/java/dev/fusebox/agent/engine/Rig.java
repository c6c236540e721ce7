package dev.fusebox.agent.engine;

import dev.fusebox.agent.weave.ReturnTypes;
import dev.fusebox.control.Event;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.Status;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.fault.Faults;
import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.gate.Gates;
import dev.fusebox.core.guard.switchable.Switchboard;
import dev.fusebox.core.kind.GuardStore;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.settings.ConfigFile;
import dev.fusebox.core.settings.LiveRules;
import dev.fusebox.core.settings.Rule;
import dev.fusebox.core.site.LingeringSlots;
import dev.fusebox.core.site.Surroundings;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.tester.Tester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The real weaver and the real guards, on simulated time. {@link Woven} gives one to each test. */
public final class Rig {
  private final SimulatedTime time = new SimulatedTime();
  private final long start = time.nanoTime();
  private final EventLog events = new EventLog();
  public final Faults faults = new Faults(time, events);
  public final Switchboard switchboard = new Switchboard(time, events, faults.testers());
  private final Targets targets = new Targets(time, faults);
  private final LingeringSlots lingeringSlots = new LingeringSlots();
  private final GuardStore guards =
      new GuardStore(
          time, events, switchboard, new RedisSharing(null, time, events), lingeringSlots);
  final WovenMethods methods =
      new WovenMethods(
          new Surroundings(time, new Host(), lingeringSlots),
          guards,
          new MethodTargets(targets, time),
          new Configurer(events, true, () -> {}));
  private final Gates gates = new Gates(guards, new Host(), () -> {});
  private LiveRules live = LiveRules.NONE;

  Rig() {
    targets.listen(gates);
  }

  /** The gate of a route or a dependency, as its hook finds it. */
  public Gate gate(String name) {
    return gates.of(name.startsWith("route:") ? targets.route(name) : targets.client(name));
  }

  /** Puts the rules of a config file in force on routes and dependencies. */
  public void load(String yaml) throws IOException {
    Path file = Files.createTempFile("fusebox", ".yaml");
    try {
      List<Rule> rules = ConfigFile.read(Files.writeString(file, yaml));
      gates.check(rules);
      gates.setRules(rules);
    } finally {
      Files.delete(file);
    }
  }

  /** Lets time pass, as a body does that ignores interrupts. */
  public void advance(String duration) {
    time.advance(Durations.parse(duration).toNanos());
    faults.tick(time.nanoTime());
    switchboard.tick(time.nanoTime());
    guards.sweep(time.nanoTime());
    faults.testers().sweep(time.nanoTime());
  }

  /** Lets time pass, as {@link Thread#sleep} does. */
  public void sleep(String duration) throws InterruptedException {
    time.await(new CompletableFuture<>(), Durations.parse(duration).toNanos());
  }

  /** Lets time pass with the whole JVM standing still. */
  public void pause(String duration) {
    time.pause(Durations.parse(duration).toNanos());
  }

  public void resetGuards() {
    guards.reset(time.nanoTime());
  }

  public void after(String duration, Runnable task) {
    time.after(Durations.parse(duration).toNanos(), task);
  }

  public long elapsedMillis() {
    return Duration.ofNanos(time.nanoTime() - start).toMillis();
  }

  public int pendingAlarms() {
    return time.pendingAlarms();
  }

  /** Starts work on a thread of its own. */
  public <T> Running<T> start(Callable<T> work) {
    FutureTask<T> result = new FutureTask<>(work);
    Thread thread = new Thread(result);
    thread.setDaemon(true);
    thread.start();
    return new Running<>(thread, result);
  }

  /** Work on another thread. */
  public record Running<T>(Thread thread, FutureTask<T> result) {}

  /** Waits, in real time, for other threads to bring something about. */
  public void until(BooleanSupplier condition) {
    long giveUp = System.nanoTime() + Duration.ofSeconds(60).toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - giveUp > 0) {
        throw new AssertionError("the condition never came true");
      }
      LockSupport.parkNanos(200_000);
    }
  }

  /** The one target whose name ends with this text. */
  public TargetStats target(String nameEnd) {
    List<TargetStats> found =
        targets.stats().stream().filter(target -> target.name().endsWith(nameEnd)).toList();
    if (found.size() != 1) {
      throw new AssertionError(found.size() + " targets end with " + nameEnd + " in " + names());
    }
    return found.get(0);
  }

  /** As {@link #target}, as the only tester sees it. */
  public TargetStats testersTarget(String nameEnd) {
    Tester tester = faults.testers().all().get(0);
    return targets.stats(tester, TargetPattern.parse(target(nameEnd).signature())).get(0);
  }

  public List<String> names() {
    return targets.stats().stream().map(TargetStats::name).toList();
  }

  public List<Event.Type> eventTypes() {
    return events.after(0).stream().map(Event::type).toList();
  }

  /** Each as its subject, a colon and its message. */
  public List<String> problems() {
    return Stream.concat(methods.problems().stream(), gates.problems().stream())
        .map(Rig::sentence)
        .toList();
  }

  private static String sentence(Status.Problem problem) {
    return problem.subject() + ": " + problem.message();
  }

  /** Changes a setting live, on methods that are woven already. */
  public void set(String pattern, String key, String value) {
    LiveRules next =
        live.with(new SettingsChange(pattern, Map.of(key, value), null, null), time.nanoTime());
    RulesAndFaults wanted = new RulesAndFaults(next.rules(), Set.of());
    gates.check(next.rules());
    methods.check(wanted, List.of());
    live = next;
    gates.setRules(next.rules());
    methods.want(wanted);
  }

  private static final class Host implements Surroundings.Host {
    private final List<Object> kept = new ArrayList<>();

    @Override
    public synchronized void keep(Class<?> owner, Object value) {
      kept.add(value);
    }

    @Override
    public Object of(Class<?> publisherType) throws ReflectiveOperationException {
      return Class.forName(ReturnTypes.adapterOf(publisherType)).getConstructor().newInstance();
    }
  }
}
