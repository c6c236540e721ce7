package dev.fusebox.control.fleet;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.Delivery;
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
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Ledger.Change;
import dev.fusebox.control.remote.RemoteInstance;
import dev.fusebox.control.text.Names;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Many agents as one. A read merges the members that answer, and {@link #status} names those that
 * do not. A change goes to all, and throws {@link dev.fusebox.control.PartialChangeException} if
 * any missed it.
 */
public final class Fleet implements Instance, AutoCloseable {
  private static final int DISCOVERY_SECONDS = 2;
  private static final int MAX_METHODS = 200;

  private final Shared shared;
  private final Predicate<String> chosen;
  private final boolean faultsAllowed;

  /** What a fleet has in common with the views of it that {@link #only} makes. */
  private record Shared(
      Roster roster,
      MergedEvents events,
      Ledger ledger,
      FanOut fanOut,
      ScheduledExecutorService discovery,
      long startedAt) {}

  /** The fleet's targets, and each member's own from the same reading. */
  public record Targets(List<TargetStats> merged, Map<String, List<TargetStats>> byMember) {}

  private Fleet(Shared shared, Predicate<String> chosen, boolean faultsAllowed) {
    this.shared = shared;
    this.chosen = chosen;
    this.faultsAllowed = faultsAllowed;
  }

  /** A fixed fleet for a command or a drill, which waits for a slow member rather than miss it. */
  public static Fleet of(List<RemoteInstance> members) {
    return of(byId(members));
  }

  /** The same, of any instances by their ids. */
  public static Fleet of(Map<String, ? extends Instance> members) {
    return create(members, true);
  }

  /**
   * A fleet for a page, which goes on without a member that lags. It asks for its members again
   * every two seconds, and keeps those that it has if that fails.
   */
  public static Fleet watching(Supplier<List<RemoteInstance>> discover) {
    Fleet fleet = create(byId(discover.get()), false);
    Future<?> unused =
        fleet.shared.discovery.scheduleWithFixedDelay(
            () -> fleet.rediscover(discover),
            DISCOVERY_SECONDS,
            DISCOVERY_SECONDS,
            TimeUnit.SECONDS);
    return fleet;
  }

  /** Each member by itself, by id. */
  public Map<String, Instance> members() {
    Map<String, Instance> members = new LinkedHashMap<>();
    present().forEach(member -> members.put(member.id(), member.instance()));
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
    return new Fleet(shared, Set.copyOf(ids)::contains, faultsAllowed);
  }

  /** A view through which no fault can be added, whatever the members allow. */
  public Fleet withoutFaults() {
    return new Fleet(shared, chosen, false);
  }

  /** Asks every member the same question, in parallel; gives the answers that came, by id. */
  public <T> Map<String, T> ask(Function<Instance, T> question) {
    return read(member -> question.apply(member.instance())).values();
  }

  @Override
  public Status status() {
    for (FanOut.Answer<Status> answer : read(this::refresh).each()) {
      // Whatever keeps a member from telling its status, a wrong token included, is shown on it.
      if (answer.failure() != null && !(answer.failure() instanceof UnreachableException)) {
        answer.member().failed(String.valueOf(answer.failure().getMessage()));
      }
    }
    List<Status.Member> members =
        present().stream().map(member -> member.view(shared.ledger.missedBy(member.id()))).toList();
    return StateMerge.status(
        members, shared.startedAt, shared.roster.stopAlls(chosen), faultsAllowed);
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
    Map<String, TargetMerge.Reading> readings =
        ask(member -> new TargetMerge.Reading(member.targets(pattern), member.histograms(pattern)));
    Map<String, List<TargetStats>> byMember = new LinkedHashMap<>();
    readings.forEach((member, reading) -> byMember.put(member, reading.targets()));
    return new Targets(TargetMerge.targets(readings.values()), byMember);
  }

  @Override
  public List<Histograms> histograms(String pattern) {
    return List.copyOf(
        TargetMerge.histograms(ask(member -> member.histograms(pattern)).values()).values());
  }

  @Override
  public History history(String target, long after) {
    long now = System.currentTimeMillis();
    return HistoryMerge.merge(ask(member -> member.history(target, after)).values(), after, now);
  }

  @Override
  public List<Event> events(long after) {
    shared.events.absorb(
        read(member -> {
              refresh(member);
              return member.instance().events(shared.events.cursor(member.id()));
            })
            .values());
    return shared.events.after(after, chosen);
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
    Change change =
        new Change("fault " + id, "fault " + id + " on " + spec.target(), spec.lease(), true);
    return StateMerge.faults(change(change, false, member -> List.of(member.addFault(named))))
        .get(0);
  }

  @Override
  public Fault renewFault(String id, @Nullable Duration lease) {
    Answers<List<Fault>> answers = send(member -> List.of(member.renewFault(id, lease)));
    Fault renewed = StateMerge.faults(answers.values()).get(0);
    Change change =
        new Change(
            "fault " + id,
            "fault " + id + " on " + renewed.spec().target(),
            Duration.ofMillis(renewed.remainingMillis()),
            true);
    renewed.instances().forEach(member -> shared.ledger.record(new Delivery(member, null), change));
    Answers.requireAll("the renewal of fault " + id, answers.deliveries(true));
    return renewed;
  }

  @Override
  public void removeFault(String id) {
    change(
        new Change("fault " + id, "the end of fault " + id, FaultSpec.DEFAULT_LEASE, false),
        true,
        done(member -> member.removeFault(id)));
  }

  @Override
  public void stopAll() {
    present().forEach(member -> shared.ledger.forget(member.id(), "fault "));
    change(
        new Change("fault *", "stop-all", FaultSpec.DEFAULT_LEASE, false),
        false,
        done(Instance::stopAll));
  }

  @Override
  public List<Setting> settings(String pattern) {
    return StateMerge.settings(ask(member -> member.settings(pattern)).values());
  }

  @Override
  public List<Setting> liveSettings() {
    return StateMerge.settings(ask(Instance::liveSettings).values());
  }

  @Override
  public void set(SettingsChange change) {
    String subject = "setting " + change.target() + "\n" + new TreeSet<>(change.values().keySet());
    change(
        new Change(
            subject,
            "the setting " + change.values() + " on " + change.target(),
            change.lease(),
            true),
        false,
        done(member -> member.set(change)));
  }

  @Override
  public void unset(String pattern, List<String> keys) {
    String subject =
        "setting " + pattern.strip() + "\n" + (keys.isEmpty() ? "" : new TreeSet<>(keys));
    present().forEach(member -> shared.ledger.forget(member.id(), subject));
    change(
        new Change(subject, "the undoing of settings on " + pattern, null, false),
        true,
        done(member -> member.unset(pattern, keys)));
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
    String description = "the switch of " + change.feature() + (change.on() ? " to on" : " to off");
    change(
        new Change("feature " + change.feature(), description, change.lease(), !change.on()),
        false,
        done(member -> member.switchFeature(change)));
  }

  @Override
  public void shed(ShedChange change) {
    String description = "the shedding of " + change.percent() + "% at " + change.level();
    change(
        new Change("shedding", description, change.lease(), change.percent() > 0),
        false,
        done(member -> member.shed(change)));
  }

  @Override
  public void changeBreaker(BreakerChange change) {
    String description =
        "the order to "
            + change.action().name().toLowerCase(Locale.ROOT)
            + " the breaker of "
            + change.target();
    change(
        new Change(
            "breaker " + change.target(),
            description,
            null,
            change.action() != BreakerChange.Action.RESET),
        false,
        done(member -> member.changeBreaker(change)));
  }

  @Override
  public void resetGuards() {
    present().forEach(member -> shared.ledger.forget(member.id(), "breaker "));
    change(
        new Change("breaker *", "the reset of all guards", null, false),
        false,
        done(Instance::resetGuards));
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
    shared.discovery.shutdownNow();
    shared.fanOut.close();
  }

  private static Fleet create(Map<String, ? extends Instance> members, boolean patient) {
    MergedEvents events = new MergedEvents();
    return new Fleet(
        new Shared(
            new Roster(events, members),
            events,
            new Ledger(),
            new FanOut(patient),
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("discovery")),
            System.currentTimeMillis()),
        id -> true,
        true);
  }

  private static Map<String, RemoteInstance> byId(List<RemoteInstance> members) {
    Map<String, RemoteInstance> byId = new LinkedHashMap<>();
    members.forEach(member -> byId.put(member.id(), member));
    return byId;
  }

  private static Function<Instance, Boolean> done(Consumer<Instance> change) {
    return member -> {
      change.accept(member);
      return true;
    };
  }

  private void rediscover(Supplier<List<RemoteInstance>> discover) {
    try {
      shared.roster.update(byId(discover.get()));
    } catch (RuntimeException e) {
      // A name that fails to resolve says nothing of the agents. Those that are gone show as down.
    }
  }

  private List<Member> present() {
    return shared.roster.members().stream().filter(member -> chosen.test(member.id())).toList();
  }

  private Status refresh(Member member) {
    Status status = member.instance().status();
    if (member.update(status)) {
      shared.events.restarted(member.id());
      shared.ledger.restarted(member.id());
    }
    return status;
  }

  private <T> Answers<T> read(Function<Member, T> request) {
    return new Answers<>(shared.fanOut.read(present(), request));
  }

  private <T> Answers<T> send(Function<Instance, T> request) {
    Answers<T> answers =
        new Answers<>(
            shared.fanOut.change(
                present(),
                member -> {
                  // A restart must be noticed before this change, or it would seem to have been
                  // lost in it.
                  refresh(member);
                  return request.apply(member.instance());
                }));
    answers.requireSound();
    return answers;
  }

  private <T> Map<String, T> change(
      Change change, boolean absenceIsFine, Function<Instance, T> request) {
    Answers<T> answers = send(request);
    List<Delivery> deliveries = answers.deliveries(absenceIsFine);
    deliveries.forEach(delivery -> shared.ledger.record(delivery, change));
    Answers.requireAll(change.description(), deliveries);
    return answers.values();
  }
}
