package dev.fusebox.core.guard.switchable;

import dev.fusebox.Priority.Level;
import dev.fusebox.control.Event;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Lease;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.request.HeldHeaders;
import dev.fusebox.core.tester.Testers;
import dev.fusebox.core.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Holds the degradation switches: which features are turned off, and how much low-priority traffic
 * is shed. A tester may hold either to a header. That only adds refusals, so a header is never a
 * way round what is in force for everybody.
 */
public final class Switchboard {
  private static final String RAN_OUT = "the lease ran out";

  private final Clock clock;
  private final EventLog events;
  private final Map<String, Feature> features = new TreeMap<>();
  private final SwitchPositions<Share> shedding;
  private final Testers testers;

  /** The testers that are kept because they hold a switch. */
  private final Set<TesterHeader> holders = new LinkedHashSet<>();

  /** The calls that are shed: this per cent of those at or below the level. */
  private record Share(Level level, int percent) {
    static final Share NONE = new Share(Level.LOW, 0);

    /** Decides for one call. */
    boolean sheds(Level ofCall) {
      return percent > 0
          && ofCall.compareTo(level) <= 0
          && ThreadLocalRandom.current().nextInt(100) < percent;
    }

    @Override
    public String toString() {
      return percent == 0
          ? "Nothing is shed"
          : "Shedding " + percent + "% of calls at or below " + level;
    }
  }

  /** A feature that can be switched off. */
  static final class Feature {
    private final String name;
    private final SwitchPositions<Boolean> on;
    private final Set<String> expected = new HashSet<>();

    private volatile Set<MethodAccess> users = Set.of();

    private Feature(String name, Clock clock) {
      this.name = name;
      this.on = new SwitchPositions<>(true, clock);
    }

    /** Takes a live view of the methods that belong to the feature. */
    void usedBy(Set<MethodAccess> methods) {
      users = methods;
    }

    /** Whether it is on for the request that this thread is working for. */
    boolean isOn() {
      return on.shared().value() && (!HeldHeaders.any() || !on.ofCurrentRequest().contains(false));
    }

    private String describe(boolean position) {
      return "Feature " + name + " is " + (position ? "on" : "off");
    }

    private Switches.Feature view(LeasedValue<Boolean> position, long now) {
      Set<String> names = new TreeSet<>(expected);
      users.forEach(method -> names.add(method.name()));
      LeasedValue.Entry<Boolean> entry = position.current();
      return new Switches.Feature(
          name,
          entry.value(),
          List.copyOf(names),
          entry.lease().remainingMillis(now),
          entry.note());
    }
  }

  public Switchboard(Clock clock, EventLog events, Testers testers) {
    this.clock = clock;
    this.events = events;
    this.testers = testers;
    this.shedding = new SwitchPositions<>(Share.NONE, clock);
  }

  synchronized Feature feature(String name) {
    Feature feature = features.get(name);
    if (feature == null) {
      feature = new Feature(name, clock);
      features.put(name, feature);
    }
    return feature;
  }

  /** Makes a feature known before the class of its method has loaded. */
  public synchronized void expect(String feature, String target) {
    feature(feature).expected.add(target);
  }

  /**
   * Forgets a feature and its position, unless a method still belongs to it. This is for a feature
   * whose setting is gone. One whose classes are gone keeps its position for the next deployment.
   */
  public synchronized void forgetIfUnused(String name) {
    Feature feature = features.get(name);
    if (feature != null && feature.expected.isEmpty() && feature.users.isEmpty()) {
      features.remove(name);
    }
  }

  /** Decides for one call. */
  public boolean sheds(Level level) {
    return shedding.shared().value().sheds(level)
        || (HeldHeaders.any() && isShedByItsTester(level));
  }

  private boolean isShedByItsTester(Level level) {
    for (Share own : shedding.ofCurrentRequest()) {
      if (own.sheds(level)) {
        return true;
      }
    }
    return false;
  }

  /** Turns a feature off or on. */
  public synchronized void change(FeatureChange change) {
    Feature feature = find(change.feature());
    TesterHeader header = change.whenHeader();
    keep(header);
    long now = clock.nanoTime();
    if (feature.on.of(header).set(change.on(), Lease.of(change.lease(), now), change.note())) {
      log(feature.describe(change.on()) + lasting(change.lease()), header, change.note());
    }
    tick(now);
  }

  /** Starts, changes or ends shedding. */
  public synchronized void change(ShedChange change) {
    TesterHeader header = change.whenHeader();
    keep(header);
    long now = clock.nanoTime();
    Share share =
        change.percent() == 0
            ? Share.NONE
            : new Share(Level.valueOf(change.level().name()), change.percent());
    LeasedValue<Share> position = shedding.of(header);
    LeasedValue.Entry<Share> before = position.current();
    boolean adjusts =
        share.percent > 0 && before.value().percent > 0 && share.level == before.value().level;
    boolean keepsEnd = adjusts && change.lease() == null && change.lasting() == null;
    Lease lease = keepsEnd ? before.lease() : Lease.of(change.lease(), now);
    String note = adjusts && change.note() == null ? before.note() : change.note();
    if (position.set(share, lease, note)) {
      boolean asBefore = keepsEnd && lease.isTimed();
      log(share + (asBefore ? ", with the same end" : lasting(change.lease())), header, note);
    }
    tick(now);
  }

  /** Has requests with the header marked, before a switch is held to it. */
  private void keep(@Nullable TesterHeader header) {
    if (header != null && !holders.contains(header)) {
      testers.holdStarts(header);
      holders.add(header);
    }
  }

  private Feature find(String name) {
    Feature found = features.get(name);
    for (Feature feature : features.values()) {
      if (found == null && Names.canonical(feature.name).equals(Names.canonical(name))) {
        found = feature;
      }
    }
    if (found == null) {
      throw new NotFoundException(
          "no loaded method is @Switchable("
              + Names.quote(name)
              + ")"
              + (features.isEmpty() ? "" : "; " + Names.hint(name, features.keySet())));
    }
    return found;
  }

  /** Logs the end of each lease that has run out, and lets go of testers that hold nothing. */
  public synchronized void tick(long now) {
    for (Feature feature : features.values()) {
      feature.on.clearExpired(now, (header, on) -> log(feature.describe(on), header, RAN_OUT));
    }
    shedding.clearExpired(now, (header, share) -> log(share.toString(), header, RAN_OUT));
    for (TesterHeader header : List.copyOf(holders)) {
      if (!shedding.held().containsKey(header)
          && features.values().stream().noneMatch(each -> each.on.held().containsKey(header))) {
        holders.remove(header);
        testers.holdEnded(header);
      }
    }
  }

  public synchronized Switches view() {
    long now = clock.nanoTime();
    List<Switches.Feature> shown =
        features.values().stream()
            .map(feature -> feature.view(feature.on.shared(), now))
            .filter(feature -> !feature.on() || !feature.targets().isEmpty())
            .toList();
    List<Switches.Held> held = new ArrayList<>();
    for (TesterHeader header : holders) {
      List<Switches.Feature> off = new ArrayList<>();
      for (Feature feature : features.values()) {
        LeasedValue<Boolean> own = feature.on.held().get(header);
        if (own != null && !own.value()) {
          off.add(feature.view(own, now));
        }
      }
      held.add(new Switches.Held(header, off, view(shedding.held().get(header), now)));
    }
    return new Switches(shown, view(shedding.shared(), now), held);
  }

  private static Switches.@Nullable Shedding view(@Nullable LeasedValue<Share> position, long now) {
    LeasedValue.Entry<Share> entry = position == null ? null : position.current();
    if (entry == null || entry.value().percent == 0) {
      return null;
    }
    return new Switches.Shedding(
        Switches.Level.valueOf(entry.value().level.name()),
        entry.value().percent,
        entry.lease().remainingMillis(now),
        entry.note());
  }

  private static String lasting(@Nullable Duration lease) {
    return lease == null ? "" : " for " + Durations.format(lease);
  }

  /** The header's value stays out of the log, since it may be a credential. */
  private void log(String sentence, @Nullable TesterHeader header, @Nullable String note) {
    String whose = header == null ? "" : ", for a tester with " + header.name();
    events.add(null, Event.Type.SWITCH, sentence + whose + (note == null ? "." : ": " + note));
  }
}
