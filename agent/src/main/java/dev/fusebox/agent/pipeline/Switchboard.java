package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.metrics.EventLog;
import dev.fusebox.agent.time.Clock;
import dev.fusebox.control.Event;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The switches that an operator throws: features, and the shedding of traffic. */
public final class Switchboard {
  private final Clock clock;
  private final EventLog events;
  private final Map<String, Feature> features = new TreeMap<>();
  private final Map<Site, String> users = new HashMap<>();
  private final Lever<Share> shedding = new Lever<>(new Share(Level.LOW, 0));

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
    private final Lever<Boolean> on = new Lever<>(true);
    private final Set<String> expected = new HashSet<>();

    private Feature(String name) {
      this.name = name;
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
  }

  synchronized Feature feature(String name) {
    return features.computeIfAbsent(name, Feature::new);
  }

  /** Makes a feature known before the class of its method has loaded. */
  public synchronized void expect(String feature, String target) {
    feature(feature).expected.add(target);
  }

  /** Notes which feature a site belongs to, if any. */
  synchronized void use(Site site, @Nullable String feature) {
    if (feature == null) {
      users.remove(site);
    } else {
      users.put(site, feature);
    }
  }

  boolean isShedding() {
    return shedding.value().percent > 0;
  }

  /** Decides for one call. */
  boolean sheds(Level level) {
    Share share = shedding.value();
    return share.percent > 0
        && level.compareTo(share.level) <= 0
        && ThreadLocalRandom.current().nextInt(100) < share.percent;
  }

  /** Turns a feature off or on. */
  public synchronized void change(FeatureChange change) {
    Feature feature = find(change.feature());
    if (feature.on.set(change.on(), change.lease(), change.note(), clock.nanoTime())) {
      log(feature + lasting(change.lease()), change.note());
    }
    endAtOnce();
  }

  /** Starts, replaces or ends shedding. */
  public synchronized void change(ShedChange change) {
    Share share = new Share(Level.valueOf(change.level().name()), change.percent());
    if (shedding.set(share, change.lease(), change.note(), clock.nanoTime())) {
      log(share + lasting(change.lease()), change.note());
    }
    endAtOnce();
  }

  private void endAtOnce() {
    tick(clock.nanoTime() + Instance.ENDING_LEASE.toNanos());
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

  /** Ends what has outlived its lease. */
  public synchronized void tick(long now) {
    for (Feature feature : features.values()) {
      if (feature.on.expire(now)) {
        log(feature.toString(), "the lease ran out");
      }
    }
    if (shedding.expire(now)) {
      log(shedding.value().toString(), "the lease ran out");
    }
  }

  public synchronized Switches view() {
    long now = clock.nanoTime();
    Map<String, Set<String>> targets = new HashMap<>();
    users.forEach(
        (site, name) ->
            targets.computeIfAbsent(name, unused -> new TreeSet<>()).add(site.target.name()));
    List<Switches.Feature> shown = new ArrayList<>();
    for (Feature feature : features.values()) {
      Set<String> names = new TreeSet<>(feature.expected);
      names.addAll(targets.getOrDefault(feature.name, Set.of()));
      if (!feature.isOn() || !names.isEmpty()) {
        Lever<Boolean> on = feature.on;
        shown.add(
            new Switches.Feature(
                feature.name, on.value(), List.copyOf(names), on.remainingMillis(now), on.note()));
      }
    }
    Share share = shedding.value();
    Switches.Level level = Switches.Level.valueOf(share.level.name());
    return new Switches(
        shown,
        isShedding()
            ? new Switches.Shedding(
                level, share.percent, shedding.remainingMillis(now), shedding.note())
            : null);
  }

  private static String lasting(@Nullable Duration lease) {
    return lease == null ? "" : " for " + Durations.format(lease);
  }

  private void log(String sentence, @Nullable String note) {
    events.add(null, Event.Type.SWITCH, sentence + (note == null ? "." : ": " + note));
  }
}
