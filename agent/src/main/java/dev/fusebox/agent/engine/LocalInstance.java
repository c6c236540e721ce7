package dev.fusebox.agent.engine;

import dev.fusebox.agent.engine.classes.MainPackage;
import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.DeclaredResult;
import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultKind;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Figures;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.GuardDescription;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.control.TesterStats;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.TraceReport;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.guard.GuardKinds;
import dev.fusebox.core.guard.breaker.BreakerGuard;
import dev.fusebox.core.guard.breaker.Breakers;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.Tester;
import dev.fusebox.core.tester.Testers;
import java.time.Duration;
import java.util.ArrayList;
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
    engine.tickers.forEach(ticker -> problems.addAll(ticker.problems()));
    return new Status(
        ProcessHandle.current().pid(),
        MainPackage.applicationName(),
        engine.options.version(),
        startedAt,
        engine.options.faults(),
        List.copyOf(problems),
        engine.hooks.installation().notHooked(),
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
    return engine.targets.stats(amongTargets(pattern));
  }

  @Override
  public List<Histograms> histograms(String pattern) {
    return engine.targets.histograms(amongTargets(pattern));
  }

  @Override
  public History history(String target, long after) {
    boolean exact = engine.targets.find(target) != null;
    return engine.targets.history(exact ? target : amongTargets(target).toString(), after);
  }

  @Override
  public List<Event> events(long after) {
    return engine.events.after(after);
  }

  @Override
  public List<TesterStats> testers() {
    Testers testers = engine.faults.testers();
    return testers.all().stream()
        .map(
            each ->
                new TesterStats(
                    each.header(), testers.isRecovering(each), engine.targets.calledBy(each)))
        .toList();
  }

  @Override
  public Figures seenBy(TesterHeader header) {
    return new Figures() {
      @Override
      public List<TargetStats> targets(String pattern) {
        engine.expected.find();
        return engine.targets.stats(tester(), amongTargets(pattern));
      }

      @Override
      public List<Histograms> histograms(String pattern) {
        return engine.targets.histograms(tester(), amongTargets(pattern));
      }

      @Override
      public List<Event> events(long after) {
        return tester().events().after(after);
      }

      private Tester tester() {
        return engine.faults.testers().get(header);
      }
    };
  }

  @Override
  public void keepTester(TesterLease lease) {
    engine.faults.testers().keep(lease);
  }

  @Override
  public void startTrace(TraceOrder order) {
    requireFaults();
    engine.faults.startTrace(order);
  }

  @Override
  public TraceReport trace(TesterHeader tester) {
    return engine.faults.testers().trace(tester).report();
  }

  @Override
  public List<Fault> faults() {
    return engine.faults.list();
  }

  @Override
  public List<Fault> endedFaults() {
    return engine.faults.ended();
  }

  private void requireFaults() {
    if (!engine.options.faults()) {
      throw new ForbiddenException(
          "faults are off in this JVM; to allow them, start the agent with faults=on");
    }
  }

  @Override
  public Fault addFault(FaultSpec spec) {
    requireFaults();
    TargetPattern pattern = engine.shortNames.require(spec.target());
    List<Candidate> reached = engine.search.reachedBy(pattern);
    if (spec.kind() instanceof FaultKind.Return value) {
      DeclaredResult.checkAll(reached, value.literal());
    }
    return engine.faults.add(
        pattern.namesMethods() ? spec.toBuilder().target(pattern.toString()).build() : spec);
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
    engine.settings.endExpired(now);
    Map<String, List<Setting>> byTarget = new LinkedHashMap<>();
    List<Candidate> unloaded = engine.expected.find();
    TargetPattern wanted = amongTargets(pattern);
    for (Setting setting : engine.gates.settings(wanted, now)) {
      byTarget.computeIfAbsent(setting.target(), unused -> new ArrayList<>()).add(setting);
    }
    for (Candidate method : unloaded) {
      if (method.isNamedBy(wanted)) {
        MethodSettings settings = method.settings(engine.methods.wanted().rules);
        byTarget.put(method.name(), settings.view(method.name(), now));
      }
    }
    for (WovenMethod method : engine.methods.matching(wanted)) {
      byTarget.put(method.candidate.name(), method.settings.view(method.candidate.name(), now));
    }
    for (Target target : engine.targets.matching(wanted)) {
      byTarget.putIfAbsent(target.name(), target.foreignSettings());
    }
    return byTarget.values().stream().flatMap(List::stream).toList();
  }

  @Override
  public List<GuardDescription> guards() {
    return GuardKinds.describe();
  }

  @Override
  public List<Setting> liveSettings() {
    return engine.settings.live().view(engine.timer.nanoTime());
  }

  @Override
  public void set(SettingsChange change) {
    String target = engine.shortNames.require(change.target()).toString();
    engine.settings.set(new SettingsChange(target, change.values(), change.lease(), change.note()));
  }

  @Override
  public void unset(String pattern, List<String> keys, Setting.Layer layer) {
    engine.settings.unset(TargetPattern.parse(pattern), keys, layer);
  }

  @Override
  public String exportSettings() {
    List<String> leftOut = new ArrayList<>();
    Switches switches = switches();
    for (LiveChange change : LiveChange.among(List.of(), List.of(), switches, List.of())) {
      // A header's value may be a credential, and the file may be committed.
      String whose = change.whenHeader() == null ? "" : " for a tester";
      leftOut.add(
          change.kind() == LiveChange.Kind.FEATURE
              ? "the feature " + change.subject() + " is switched off" + whose
              : "the shedding of " + change.value() + "% at " + change.subject() + whose);
    }
    for (TargetStats target : targets()) {
      BreakerStats breaker = target.breaker();
      if (breaker != null && breaker.forced() && !target.kind().has(TargetKind.Trait.FOREIGN)) {
        leftOut.add("the breaker of " + target.name() + " is held " + breaker.state());
      }
    }
    faults().forEach(fault -> leftOut.add("a fault on " + fault.spec().target()));
    return engine.settings.export(engine.expected.find(), leftOut);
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
    TargetKind.refuseIfForeign(
        TargetPattern.parse(change.target()).toString(),
        "forcing or resetting the breaker",
        "use that library's own API");
    Set<Breakers> breakers = new LinkedHashSet<>();
    TargetPattern pattern = engine.shortNames.require(change.target());
    List<Chain> chains = engine.gates.chains(pattern);
    engine.methods.matching(pattern).forEach(method -> chains.add(method.site.chain()));
    for (Chain chain : chains) {
      Breakers breaker = BreakerGuard.breakersOf(chain);
      if (breaker != null) {
        breakers.add(breaker);
        if (change.action() == BreakerChange.Action.RESET) {
          engine
              .faults
              .testers()
              .all()
              .forEach(tester -> breakers.add(BreakerGuard.breakersOf(chain.seenBy(tester))));
        }
      }
    }
    if (breakers.isEmpty()) {
      throw new NotFoundException(
          "nothing that matches " + Names.quote(change.target()) + " has a circuit breaker");
    }
    String action = change.action().name().toLowerCase(Locale.ROOT);
    String note = change.note() == null ? "." : ": " + change.note();
    engine.events.add(
        pattern.toString(), Event.Type.SETTING, "Told the breaker to " + action + note);
    long now = engine.timer.nanoTime();
    for (Breakers breaker : breakers) {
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
    engine.faults.testers().reset(engine.timer.nanoTime());
    engine.events.add(null, Event.Type.SETTING, "Every guard is back in its starting state.");
  }

  @Override
  public List<String> methods(String pattern) {
    return engine.search.names(TargetPattern.parse(pattern).toString());
  }

  /** A pattern for a read, in which a short name stands for one of the listed targets. */
  private TargetPattern amongTargets(String typed) {
    TargetPattern pattern = TargetPattern.parse(typed);
    return pattern.hasShortName()
        ? ShortNames.among(pattern, engine.targets.all().stream().map(Target::signature).toList())
        : pattern;
  }
}
