package dev.fusebox.core.guard.switchable;

import dev.fusebox.Priority.Level;
import dev.fusebox.control.Event;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Lease;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Holds the degradation switches: which features are turned off, and how much low-priority traffic
 * is shed.
 */
public final class Switchboard {
  private final Clock clock;
  private final EventLog events;
  private final Map<String, Feature> features = new TreeMap<>();
  private final LeasedValue<Share> shedding;

  /** The calls that are shed: this per cent of those at or below the level. */
  private record Share(Level level, int percent) {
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
    private final LeasedValue<Boolean> on;
    private final Set<String> expected = new HashSet<>();

    private volatile Set<MethodAccess> users = Set.of();

    private Feature(String name, Clock clock) {
      this.name = name;
      this.on = new LeasedValue<>(true, clock);
    }

    /** Takes a live view of the methods that belong to the feature. */
    void usedBy(Set<MethodAccess> methods) {
      users = methods;
    }

    boolean isOn() {
      return on.value();
    }

    @Override
    public String toString() {
      return "Feature " + name + " is " + (isOn() ? "on" : "off");
    }
  }

  public Switchboard(Clock clock, EventLog events) {
    this.clock = clock;
    this.events = events;
    this.shedding = new LeasedValue<>(new Share(Level.LOW, 0), clock);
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

  boolean isShedding() {
    return shedding.value().percent > 0;
  }

  /** Decides for one call. */
  public boolean sheds(Level level) {
    Share share = shedding.value();
    return share.percent > 0
        && level.compareTo(share.level) <= 0
        && ThreadLocalRandom.current().nextInt(100) < share.percent;
  }

  /** Turns a feature off or on. */
  public synchronized void change(FeatureChange change) {
    Feature feature = find(change.feature());
    long now = clock.nanoTime();
    if (feature.on.set(change.on(), Lease.of(change.lease(), now), change.note())) {
      log(feature + lasting(change.lease()), change.note());
    }
    tick(now);
  }

  /** Starts, changes or ends shedding. */
  public synchronized void change(ShedChange change) {
    long now = clock.nanoTime();
    Share share = new Share(Level.valueOf(change.level().name()), change.percent());
    LeasedValue.Entry<Share> before = shedding.current();
    boolean adjusts =
        share.percent > 0 && before.value().percent > 0 && share.level == before.value().level;
    boolean keepsEnd = adjusts && change.lease() == null && change.lasting() == null;
    Lease lease = keepsEnd ? before.lease() : Lease.of(change.lease(), now);
    String note = adjusts && change.note() == null ? before.note() : change.note();
    if (shedding.set(share, lease, note)) {
      boolean asBefore = keepsEnd && lease.isTimed();
      log(share + (asBefore ? ", with the same end" : lasting(change.lease())), note);
    }
    tick(now);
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

  /** Logs the end of each lease that has run out. */
  public synchronized void tick(long now) {
    for (Feature feature : features.values()) {
      if (feature.on.clearExpired(now)) {
        log(feature.toString(), "the lease ran out");
      }
    }
    if (shedding.clearExpired(now)) {
      log(shedding.value().toString(), "the lease ran out");
    }
  }

  public synchronized Switches view() {
    long now = clock.nanoTime();
    List<Switches.Feature> shown = new ArrayList<>();
    for (Feature feature : features.values()) {
      Set<String> names = new TreeSet<>(feature.expected);
      feature.users.forEach(method -> names.add(method.name()));
      if (!feature.isOn() || !names.isEmpty()) {
        LeasedValue.Entry<Boolean> on = feature.on.current();
        shown.add(
            new Switches.Feature(
                feature.name,
                on.value(),
                List.copyOf(names),
                on.lease().remainingMillis(now),
                on.note()));
      }
    }
    LeasedValue.Entry<Share> shed = shedding.current();
    Share share = shed.value();
    Switches.Level level = Switches.Level.valueOf(share.level.name());
    return new Switches(
        shown,
        share.percent > 0
            ? new Switches.Shedding(
                level, share.percent, shed.lease().remainingMillis(now), shed.note())
            : null);
  }

  private static String lasting(@Nullable Duration lease) {
    return lease == null ? "" : " for " + Durations.format(lease);
  }

  private void log(String sentence, @Nullable String note) {
    events.add(null, Event.Type.SWITCH, sentence + (note == null ? "." : ": " + note));
  }
}
