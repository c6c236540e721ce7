package dev.fusebox.agent.engine;

import dev.fusebox.agent.guard.breaker.Breaker;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.TargetPattern;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** This JVM, as the dashboard and the drills see it. */
final class LocalInstance implements Instance {
  private final Engine engine;
  private final long startedAt = System.currentTimeMillis();

  LocalInstance(Engine engine) {
    this.engine = engine;
  }

  @Override
  public Status status() {
    Set<Status.Problem> problems = new LinkedHashSet<>(engine.settings.problems());
    problems.addAll(engine.methods.problems());
    problems.addAll(engine.hookProblems);
    return new Status(
        ProcessHandle.current().pid(),
        MainPackage.applicationName(),
        engine.options.version(),
        startedAt,
        engine.options.faults(),
        List.copyOf(problems),
        engine.sharing.status(),
        engine.faults.stopAlls(),
        List.of());
  }

  @Override
  public List<TargetStats> targets() {
    engine.expected.find();
    return engine.targets.stats();
  }

  @Override
  public List<TargetStats> targets(String pattern) {
    engine.expected.find();
    return engine.targets.stats(TargetPattern.parse(pattern));
  }

  @Override
  public List<Histograms> histograms(String pattern) {
    return engine.targets.histograms(TargetPattern.parse(pattern));
  }

  @Override
  public History history(String target, long after) {
    return engine.targets.history(target, after);
  }

  @Override
  public List<Event> events(long after) {
    return engine.events.after(after);
  }

  @Override
  public List<Fault> faults() {
    return engine.faults.list();
  }

  @Override
  public List<Fault> endedFaults() {
    return engine.faults.ended();
  }

  @Override
  public Fault addFault(FaultSpec spec) {
    if (!engine.options.faults()) {
      throw new ForbiddenException(
          "faults are off in this JVM; to allow them, start the agent with faults=on");
    }
    var unused = engine.search.reachedBy(TargetPattern.parse(spec.target()));
    return engine.faults.add(spec);
  }

  @Override
  public Fault renewFault(String id, @Nullable Duration lease) {
    return engine.faults.renew(id, lease);
  }

  @Override
  public void removeFault(String id) {
    engine.faults.remove(id);
  }

  @Override
  public void stopAll() {
    engine.faults.stopAll();
  }

  @Override
  public List<Setting> settings(String pattern) {
    long now = engine.timer.nanoTime();
    Map<String, List<Setting>> byTarget = new LinkedHashMap<>();
    TargetPattern wanted = TargetPattern.parse(pattern);
    for (Candidate method : engine.expected.find()) {
      if (wanted.matches(method.signature())) {
        MethodSettings settings = method.settings(engine.methods.wanted().rules);
        byTarget.put(method.name(), settings.view(method.name(), now));
      }
    }
    for (WovenMethod method : engine.methods.matching(wanted)) {
      byTarget.put(method.candidate.name(), method.settings.view(method.candidate.name(), now));
    }
    return byTarget.values().stream().flatMap(List::stream).toList();
  }

  @Override
  public List<Setting> liveSettings() {
    return engine.settings.live().view(engine.timer.nanoTime());
  }

  @Override
  public void set(SettingsChange change) {
    engine.settings.set(change);
  }

  @Override
  public void unset(String pattern, List<String> keys) {
    engine.settings.unset(pattern, keys);
  }

  @Override
  public String exportSettings() {
    return engine.settings.live().export();
  }

  @Override
  public Switches switches() {
    engine.expected.find();
    return engine.switchboard.view();
  }

  @Override
  public void switchFeature(FeatureChange change) {
    engine.expected.find();
    engine.switchboard.change(change);
  }

  @Override
  public void shed(ShedChange change) {
    engine.switchboard.change(change);
  }

  @Override
  public void changeBreaker(BreakerChange change) {
    Set<Breaker> breakers = new LinkedHashSet<>();
    for (WovenMethod method : engine.methods.matching(TargetPattern.parse(change.target()))) {
      Breaker breaker = method.site.breaker();
      if (breaker != null) {
        breakers.add(breaker);
      }
    }
    if (breakers.isEmpty()) {
      throw new NotFoundException(
          "no method that matches " + Names.quote(change.target()) + " has a circuit breaker");
    }
    String action = change.action().name().toLowerCase(Locale.ROOT);
    String note = change.note() == null ? "." : ": " + change.note();
    engine.events.add(change.target(), Event.Type.SETTING, "Told the breaker to " + action + note);
    long now = engine.timer.nanoTime();
    for (Breaker breaker : breakers) {
      switch (change.action()) {
        case OPEN -> breaker.force(BreakerState.OPEN, now);
        case CLOSE -> breaker.force(BreakerState.CLOSED, now);
        case RESET -> breaker.reset(now);
      }
    }
  }

  @Override
  public void resetGuards() {
    engine.guards.reset(engine.timer.nanoTime());
    engine.methods.all().forEach(method -> method.site.forgetResults());
    engine.events.add(null, Event.Type.SETTING, "Every guard is back in its starting state.");
  }

  @Override
  public List<String> methods(String pattern) {
    return engine.search.names(pattern);
  }
}
