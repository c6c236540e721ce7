package dev.fusebox.control.fleet;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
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
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.control.TesterStats;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.TraceReport;
import dev.fusebox.control.remote.RemoteInstance;
import dev.fusebox.control.text.Names;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Many agents as one. A read merges the members that answer, and {@link #status} names those that
 * do not. A change goes to all, and throws {@link dev.fusebox.control.PartialChangeException} if
 * any missed it.
 */
public final class Fleet implements Instance, AutoCloseable {
  private static final int MAX_METHODS = 200;

  private final FleetClient client;
  private final long startedAt;
  private final boolean faultsAllowed;

  /** The fleet's targets, and each member's own from the same reading. */
  public record Targets(List<TargetStats> merged, Map<String, List<TargetStats>> byMember) {}

  private Fleet(FleetClient client, long startedAt, boolean faultsAllowed) {
    this.client = client;
    this.startedAt = startedAt;
    this.faultsAllowed = faultsAllowed;
  }

  /**
   * A fixed fleet for a command or a drill. It waits for a slow member rather than miss it, but not
   * for one that has been frozen all along.
   */
  public static Fleet of(List<RemoteInstance> members) {
    return of(byId(members));
  }

  /** The same, of any instances by their ids. */
  public static Fleet of(Map<String, ? extends Instance> members) {
    MergedEvents events = new MergedEvents();
    return create(events, new Roster(events, members), new FanOut(true));
  }

  /**
   * A fleet for a page, which goes on without a member that lags. It asks for its members again
   * every two seconds, and keeps those that it has if that fails. It is {@link #comparing}.
   */
  public static Fleet watching(Supplier<List<RemoteInstance>> discover) {
    MergedEvents events = new MergedEvents();
    Roster roster = new Roster(events, byId(discover.get()));
    roster.follow(() -> byId(discover.get()));
    return create(events, roster, new FanOut(false)).comparing();
  }

  /** Each member by itself, by id. */
  public Map<String, Instance> members() {
    Map<String, Instance> members = new LinkedHashMap<>();
    client.members().forEach(member -> members.put(member.id(), member.instance()));
    return members;
  }

  /** A view of some members. Closing either closes both. */
  public Fleet only(Collection<String> ids) {
    Set<String> known = members().keySet();
    for (String id : ids) {
      if (!known.contains(id)) {
        throw new NotFoundException(
            "the fleet has no instance " + Names.quote(id) + "; " + Names.hint(id, known));
      }
    }
    return new Fleet(client.only(Set.copyOf(ids)), startedAt, faultsAllowed);
  }

  /**
   * A view that compares each member with what is asked for through it from now on. That costs a
   * read of the members' live changes with each status, and before and after each change.
   */
  public Fleet comparing() {
    return new Fleet(client.comparing(), startedAt, faultsAllowed);
  }

  /** A view through which no fault can be added, whatever the members allow. */
  public Fleet withoutFaults() {
    return new Fleet(client, startedAt, false);
  }

  /** Asks every member the same question, in parallel; gives the answers that came, by id. */
  public <T> Map<String, T> ask(Function<Instance, T> question) {
    return client.ask(question);
  }

  @Override
  public Status status() {
    return StateMerge.status(client.statuses(), startedAt, client.stopAlls(), faultsAllowed);
  }

  @Override
  public List<TargetStats> targets() {
    return targets("*");
  }

  @Override
  public List<TargetStats> targets(String pattern) {
    return readTargets(pattern).merged();
  }

  /** As {@link #targets(String)}, keeping what each member said. */
  public Targets readTargets(String pattern) {
    Map<String, TargetMerge.MemberTargets> readings =
        ask(
            member ->
                new TargetMerge.MemberTargets(member.targets(pattern), member.histograms(pattern)));
    Map<String, List<TargetStats>> byMember = new LinkedHashMap<>();
    readings.forEach((member, reading) -> byMember.put(member, reading.targets()));
    return new Targets(TargetMerge.targets(readings.values()), byMember);
  }

  @Override
  public List<Histograms> histograms(String pattern) {
    return TargetMerge.histograms(ask(member -> member.histograms(pattern)).values());
  }

  @Override
  public History history(String target, long after) {
    long now = System.currentTimeMillis();
    return HistoryMerge.merge(ask(member -> member.history(target, after)).values(), after, now);
  }

  @Override
  public List<Event> events(long after) {
    return client.events(after);
  }

  @Override
  public List<TesterStats> testers() {
    return TesterMerge.testers(ask(Instance::testers).values());
  }

  @Override
  public Figures seenBy(TesterHeader tester) {
    return new TesterMerge(this, tester);
  }

  @Override
  public void keepTester(TesterLease lease) {
    change(Change.of(lease), member -> member.keepTester(lease));
  }

  @Override
  public void startTrace(TraceOrder order) {
    change(Change.of(order.testerLease()), member -> member.startTrace(order));
  }

  @Override
  public TraceReport trace(TesterHeader tester) {
    return TraceReport.merge(ask(member -> member.trace(tester)).values());
  }

  @Override
  public List<Fault> faults() {
    return StateMerge.faults(ask(Instance::faults));
  }

  @Override
  public List<Fault> endedFaults() {
    return StateMerge.faults(ask(Instance::endedFaults));
  }

  @Override
  public Fault addFault(FaultSpec spec) {
    if (!faultsAllowed) {
      throw new ForbiddenException("faults are off on this dashboard; start it with --faults on");
    }
    String id = Objects.requireNonNullElseGet(spec.id(), Fault::newId);
    FaultSpec named = spec.toBuilder().id(id).build();
    Change change = Change.fault(id, spec.target());
    return StateMerge.faults(client.change(change, member -> List.of(member.addFault(named))))
        .get(0);
  }

  @Override
  public Fault renewFault(String id, @Nullable Duration lease) {
    return StateMerge.faults(client.renew(id, lease)).get(0);
  }

  @Override
  public void removeFault(String id) {
    change(Change.endOfFault(id), member -> member.removeFault(id));
  }

  @Override
  public void stopAll() {
    change(Change.stopAll(), Instance::stopAll);
  }

  @Override
  public List<Setting> settings(String pattern) {
    return StateMerge.settings(ask(member -> member.settings(pattern)).values());
  }

  /** A member that does not answer is taken to have what it last had. */
  @Override
  public List<LiveChange> liveChanges() {
    client.readLiveChanges();
    return knownLiveChanges();
  }

  /** The live changes as they were last read. A comparing fleet reads them with its status. */
  public List<LiveChange> knownLiveChanges() {
    return client.knownLiveChanges();
  }

  /** Brings each member in line with what has been asked for: see {@link Status.Member#missed}. */
  public void align() {
    client.align(faultsAllowed);
  }

  @Override
  public List<GuardDescription> guards() {
    // During an upgrade, some members may have a kind that the others lack.
    Map<String, GuardDescription> byKey = new LinkedHashMap<>();
    ask(Instance::guards).values().stream()
        .flatMap(List::stream)
        .forEach(guard -> byKey.putIfAbsent(guard.key(), guard));
    return List.copyOf(byKey.values());
  }

  @Override
  public List<Setting> liveSettings() {
    return StateMerge.settings(ask(Instance::liveSettings).values());
  }

  @Override
  public void set(SettingsChange change) {
    change(Change.of(change), member -> member.set(change));
  }

  @Override
  public void unset(String pattern, List<String> keys, Setting.Layer layer) {
    change(Change.unset(pattern, keys, layer), member -> member.unset(pattern, keys, layer));
  }

  @Override
  public String exportSettings() {
    return StateMerge.export(ask(Instance::exportSettings));
  }

  @Override
  public Switches switches() {
    return StateMerge.switches(ask(Instance::switches).values());
  }

  @Override
  public void switchFeature(FeatureChange change) {
    change(Change.of(change), member -> member.switchFeature(change));
  }

  @Override
  public void shed(ShedChange change) {
    change(Change.of(change), member -> member.shed(change));
  }

  @Override
  public void changeBreaker(BreakerChange change) {
    change(Change.of(change), member -> member.changeBreaker(change));
  }

  @Override
  public void resetGuards() {
    change(Change.resetOfGuards(), Instance::resetGuards);
  }

  @Override
  public List<String> methods(String pattern) {
    return ask(member -> member.methods(pattern)).values().stream()
        .flatMap(List::stream)
        .distinct()
        .sorted()
        .limit(MAX_METHODS)
        .toList();
  }

  @Override
  public void close() {
    client.close();
  }

  private static Fleet create(MergedEvents events, Roster roster, FanOut fanOut) {
    return new Fleet(
        new FleetClient(events, roster, fanOut, null, null), System.currentTimeMillis(), true);
  }

  private static Map<String, RemoteInstance> byId(List<RemoteInstance> members) {
    Map<String, RemoteInstance> byId = new LinkedHashMap<>();
    members.forEach(member -> byId.put(member.id(), member));
    return byId;
  }

  private void change(Change change, Consumer<Instance> request) {
    client.change(
        change,
        member -> {
          request.accept(member);
          return true;
        });
  }
}
