package dev.fusebox.lab.drill.simulation;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Figures;
import dev.fusebox.control.GuardDescription;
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
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.control.TesterStats;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.TraceReport;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.control.text.TargetPattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a drill uses of an agent, over a simulated service. Leases end on the simulated clock. */
public final class SimulatedAgent implements Instance {
  private final Service service;
  private final Map<String, Lease> faults = new LinkedHashMap<>();
  private final Map<String, Live> live = new HashMap<>();
  private final Map<TesterHeader, Callers> testers = new HashMap<>();
  private double testersEnd;
  private long stopAlls;

  /** Every fault that was ever added. */
  public final List<FaultSpec> added = new ArrayList<>();

  /** The target of every change of settings. */
  public final List<String> changed = new ArrayList<>();

  /** Runs as a fault is about to be added. */
  public Runnable beforeFault = () -> {};

  public Status.Redis redis = Status.Redis.NONE;
  public long keys;
  public long startedAt = 1;
  public boolean reachable = true;
  public boolean marksAnswers = true;
  public boolean knowsTesters = true;

  private static final class Lease {
    FaultSpec spec;
    double ends;
    long hits;
  }

  private record Live(String value, double ends, String note) {}

  SimulatedAgent(Service service) {
    this.service = service;
  }

  /** The value of a live change that is in force. */
  public Optional<String> live(String key) {
    return Optional.ofNullable(live.get(key))
        .filter(change -> change.ends > now())
        .map(Live::value);
  }

  FaultSpec hit(Map<String, String> headers) {
    for (Lease lease : inForce().values()) {
      boolean held = lease.spec.whenHeader() != null;
      if ((!held || testerOf(headers) != null) && !matches(lease.spec.target()).isEmpty()) {
        lease.hits++;
        return lease.spec;
      }
    }
    return null;
  }

  /** The tester whose request has these headers, if the agent can tell. */
  Callers testerOf(Map<String, String> headers) {
    String value = headers.get("Fusebox-Drill");
    return value == null || testersEnd <= now() || service.has(Flaw.REQUESTS_CANNOT_BE_TRACED)
        ? null
        : testers.get(new TesterHeader("Fusebox-Drill", value));
  }

  /** Whether a tester's lease is in force. */
  public boolean keepsTester() {
    return testersEnd > now() + 1e-6;
  }

  static TargetPattern resolve(String pattern) {
    return ShortNames.among(TargetPattern.parse(pattern), List.of(Service.METHOD));
  }

  private Map<String, Lease> inForce() {
    faults.values().removeIf(lease -> lease.ends <= now());
    return faults;
  }

  static List<String> matches(String pattern) {
    return Stream.of(Service.METHOD, Service.DEPENDENCY).filter(resolve(pattern)::matches).toList();
  }

  private double now() {
    return service.world.seconds();
  }

  private double in(Duration lease) {
    return now() + lease.toNanos() / 1e9;
  }

  @Override
  public Status status() {
    if (!reachable) {
      throw new UnreachableException("connection refused");
    }
    return new Status(
        1, "shop", "1", startedAt, true, List.of(), List.of(), redis, stopAlls, List.of());
  }

  @Override
  public List<TargetStats> targets() {
    return targets("*");
  }

  @Override
  public List<TargetStats> targets(String pattern) {
    return service.everybody.targets(pattern);
  }

  @Override
  public List<Histograms> histograms(String pattern) {
    return service.everybody.histograms(pattern);
  }

  @Override
  public List<Event> events(long after) {
    return service.everybody.events(after);
  }

  @Override
  public List<TesterStats> testers() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Figures seenBy(TesterHeader tester) {
    return testers.get(tester);
  }

  @Override
  public void keepTester(TesterLease lease) {
    status();
    if (!knowsTesters) {
      throw new NotFoundException("no such route");
    }
    testers.computeIfAbsent(lease.header(), header -> new Callers(service));
    testersEnd = in(lease.lease());
  }

  @Override
  public void startTrace(TraceOrder order) {
    throw new UnsupportedOperationException();
  }

  @Override
  public TraceReport trace(TesterHeader tester) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Fault> faults() {
    return inForce().values().stream().map(SimulatedAgent::view).toList();
  }

  private static Fault view(Lease lease) {
    return new Fault(
        lease.spec.id(),
        lease.spec,
        lease.hits,
        matches(lease.spec.target()),
        0,
        1,
        null,
        List.of());
  }

  @Override
  public Fault addFault(FaultSpec spec) {
    beforeFault.run();
    added.add(spec);
    Lease lease = new Lease();
    lease.spec = spec;
    lease.ends = in(spec.lease());
    faults.put(spec.id(), lease);
    return view(lease);
  }

  @Override
  public Fault renewFault(String id, Duration length) {
    Lease lease = find(id);
    lease.ends = in(length);
    return view(lease);
  }

  @Override
  public void removeFault(String id) {
    status();
    find(id).ends = 0;
  }

  private Lease find(String id) {
    return Optional.ofNullable(inForce().get(id))
        .orElseThrow(() -> new NotFoundException("no fault " + id));
  }

  @Override
  public void stopAll() {
    stopAlls++;
    faults.clear();
  }

  @Override
  public List<Setting> settings(String pattern) {
    if (pattern.equals(Service.NEIGHBOUR)) {
      return new Service(service.world, "rateLimited.value=" + Service.NEIGHBOURS_LIMIT)
          .settings.entrySet().stream()
              .map(
                  e ->
                      new Setting(
                          pattern, e.getKey(), e.getValue(), Setting.Source.ANNOTATION, null, null))
              .toList();
    }
    if (!matches(pattern).contains(Service.METHOD)) {
      return List.of();
    }
    return Stream.concat(
            service.settings.keySet().stream(),
            live.keySet().stream().filter(key -> live(key).isPresent()))
        .distinct()
        .map(
            key ->
                new Setting(
                    Service.METHOD,
                    key,
                    service.setting(key),
                    live(key).isPresent() ? Setting.Source.LIVE : Setting.Source.ANNOTATION,
                    null,
                    null))
        .toList();
  }

  @Override
  public List<GuardDescription> guards() {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Setting> liveSettings() {
    return live.entrySet().stream()
        .filter(e -> live(e.getKey()).isPresent())
        .map(
            e ->
                new Setting(
                    Service.METHOD,
                    e.getKey(),
                    e.getValue().value,
                    Setting.Source.LIVE,
                    (long) (1000 * (e.getValue().ends - now())),
                    e.getValue().note))
        .toList();
  }

  @Override
  public void set(SettingsChange change) {
    status();
    changed.add(change.target());
    if (matches(change.target()).contains(Service.METHOD)) {
      change
          .values()
          .forEach(
              (key, value) -> live.put(key, new Live(value, in(change.lease()), change.note())));
    }
  }

  @Override
  public List<String> methods(String pattern) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Switches switches() {
    return new Switches(List.of(), null);
  }

  @Override
  public void switchFeature(FeatureChange change) {}

  @Override
  public void shed(ShedChange change) {
    throw new UnsupportedOperationException();
  }

  @Override
  public History history(String target, long after) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<Fault> endedFaults() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void unset(String pattern, List<String> keys, Setting.Layer layer) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String exportSettings() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void changeBreaker(BreakerChange change) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void resetGuards() {
    throw new UnsupportedOperationException();
  }
}
