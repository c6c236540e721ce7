package dev.fusebox.control.fleet;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.TargetPattern;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request to change a fleet, as it is reported.
 *
 * @param concerns picks the live changes that it makes or undoes
 * @param faults for a request about faults, their id, or {@link #ALL_FAULTS}; otherwise null
 */
record Change(
    String description, Kind kind, Predicate<LiveChange> concerns, @Nullable String faults) {
  /** No id holds a star. */
  private static final String ALL_FAULTS = "*";

  enum Kind {
    /** It stays in force, so a restart loses it. */
    STANDS,
    /** It puts something back as it is after a start. */
    RESTORES,
    /** It ends something, so a member that does not have that thing misses nothing. */
    REMOVES
  }

  static Change fault(String id, String target) {
    return ofFaults("fault " + id + " on " + target, Kind.STANDS, id);
  }

  static Change endOfFault(String id) {
    return ofFaults("the end of fault " + id, Kind.REMOVES, id);
  }

  static Change stopAll() {
    return ofFaults("stop-all", Kind.RESTORES, ALL_FAULTS);
  }

  static Change of(SettingsChange change) {
    Setting.Layer layer = change.lease() == null ? Setting.Layer.LASTING : Setting.Layer.TIMED;
    return new Change(
        "the setting " + change.values() + " on " + change.target(),
        standsUnless(false, change.lease()),
        settings(change.target(), change.values().keySet(), layer),
        null);
  }

  static Change unset(String pattern, List<String> keys, Setting.Layer layer) {
    return new Change(
        "the undoing of settings on " + pattern,
        Kind.REMOVES,
        settings(pattern, keys, layer),
        null);
  }

  static Change of(FeatureChange change) {
    String name = Names.canonical(change.feature());
    return new Change(
        "the switch of " + change.feature() + (change.on() ? " to on" : " to off"),
        standsUnless(change.on(), change.lease()),
        is(LiveChange.Kind.FEATURE)
            .and(heldTo(change.whenHeader()))
            .and(live -> Names.canonical(live.subject()).equals(name)),
        null);
  }

  static Change of(ShedChange change) {
    return new Change(
        "the shedding of " + change.percent() + "% at " + change.level(),
        standsUnless(change.percent() == 0, change.lease()),
        is(LiveChange.Kind.SHEDDING).and(heldTo(change.whenHeader())),
        null);
  }

  static Change of(BreakerChange change) {
    String action = change.action().name().toLowerCase(Locale.ROOT);
    TargetPattern pattern = TargetPattern.parse(change.target());
    return new Change(
        "the order to " + action + " the breaker of " + change.target(),
        standsUnless(change.action() == BreakerChange.Action.RESET, null),
        is(LiveChange.Kind.BREAKER).and(live -> loosened(pattern).matches(live.subject())),
        null);
  }

  static Change of(TesterLease lease) {
    return new Change(
        "the lease of a tester with " + lease.header().name(), Kind.STANDS, live -> false, null);
  }

  static Change resetOfGuards() {
    return new Change("the reset of all guards", Kind.RESTORES, is(LiveChange.Kind.BREAKER), null);
  }

  /** Whether the other change starts a fault, and this one ends it. */
  boolean endsFault(Change other) {
    return kind != Kind.STANDS
        && other.kind == Kind.STANDS
        && other.faults != null
        && (ALL_FAULTS.equals(faults) || other.faults.equals(faults));
  }

  private static Change ofFaults(String description, Kind kind, String id) {
    return new Change(
        description,
        kind,
        is(LiveChange.Kind.FAULT).and(live -> id.equals(ALL_FAULTS) || id.equals(live.key())),
        id);
  }

  private static Kind standsUnless(boolean restores, @Nullable Duration lease) {
    return restores || Instance.ENDING_LEASE.equals(lease) ? Kind.RESTORES : Kind.STANDS;
  }

  /** The settings under this very pattern with one of these keys; with no key, all of them. */
  private static Predicate<LiveChange> settings(
      String typed, Collection<String> keys, Setting.Layer layer) {
    TargetPattern pattern = TargetPattern.parse(typed);
    return is(LiveChange.Kind.SETTING)
        .and(
            live ->
                pattern.hasShortName()
                    ? loosened(pattern).matches(live.subject())
                    : pattern.toString().equals(live.subject()))
        .and(live -> keys.isEmpty() || keys.stream().anyMatch(key -> names(key, live.key())))
        .and(
            live ->
                layer
                    != (live.remainingMillis() == null
                        ? Setting.Layer.TIMED
                        : Setting.Layer.LASTING));
  }

  /** A key as it was typed may be a guard's name alone, and may be spelt in another style. */
  private static boolean names(String typed, String key) {
    String wanted = Names.canonical(typed);
    return wanted.equals(Names.canonical(key))
        || wanted.equals(Names.canonical(key.substring(0, Math.max(0, key.lastIndexOf('.')))));
  }

  /** Only an agent knows the package that a short name stands for. */
  private static TargetPattern loosened(TargetPattern pattern) {
    return pattern.hasShortName() ? pattern.inAnyPackage() : pattern;
  }

  private static Predicate<LiveChange> heldTo(@Nullable TesterHeader header) {
    return live -> Objects.equals(live.whenHeader(), header);
  }

  private static Predicate<LiveChange> is(LiveChange.Kind kind) {
    return live -> live.kind() == kind;
  }
}
