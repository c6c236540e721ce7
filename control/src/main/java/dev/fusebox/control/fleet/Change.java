package dev.fusebox.control.fleet;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.TesterLease;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A change to a fleet, as it is reported and remembered.
 *
 * @param subjects what it sets or undoes. It replaces earlier changes to the same subjects, and one
 *     that ends in {@link #ANY} to all subjects that begin so
 * @param lease for how long it matters that a member lacks it, or null for always
 */
record Change(List<String> subjects, String description, @Nullable Duration lease, Kind kind) {
  /** No id, name or pattern holds a control character. */
  private static final String ANY = "\t";

  private static final String FAULT = "fault ";

  enum Kind {
    /** It stays in force, so a restart loses it. */
    STANDS,
    /** It puts something back as it is after a start. */
    RESTORES,
    /** It ends something, so a member that does not have that thing misses nothing. */
    REMOVES
  }

  private Change(String subject, String description, @Nullable Duration lease, Kind kind) {
    this(List.of(subject), description, lease, kind);
  }

  static Change fault(String id, String target, Duration lease) {
    return new Change(FAULT + id, "fault " + id + " on " + target, lease, Kind.STANDS);
  }

  static Change endOfFault(String id) {
    return new Change(FAULT + id, "the end of fault " + id, FaultSpec.DEFAULT_LEASE, Kind.REMOVES);
  }

  static Change stopAll() {
    return new Change(FAULT + ANY, "stop-all", FaultSpec.DEFAULT_LEASE, Kind.RESTORES);
  }

  static Change of(SettingsChange change) {
    return new Change(
        settings(change.target(), change.values().keySet()),
        "the setting " + change.values() + " on " + change.target(),
        change.lease(),
        Kind.STANDS);
  }

  static Change unset(String pattern, List<String> keys) {
    return new Change(
        settings(pattern.strip(), keys.isEmpty() ? List.of(ANY) : keys),
        "the undoing of settings on " + pattern,
        null,
        Kind.REMOVES);
  }

  static Change of(FeatureChange change) {
    return new Change(
        "feature " + change.feature(),
        "the switch of " + change.feature() + (change.on() ? " to on" : " to off"),
        change.lease(),
        change.on() ? Kind.RESTORES : Kind.STANDS);
  }

  static Change of(ShedChange change) {
    return new Change(
        "shedding",
        "the shedding of " + change.percent() + "% at " + change.level(),
        change.lease(),
        change.percent() == 0 ? Kind.RESTORES : Kind.STANDS);
  }

  static Change of(BreakerChange change) {
    String action = change.action().name().toLowerCase(Locale.ROOT);
    return new Change(
        "breaker " + change.target(),
        "the order to " + action + " the breaker of " + change.target(),
        null,
        change.action() == BreakerChange.Action.RESET ? Kind.RESTORES : Kind.STANDS);
  }

  static Change of(TesterLease lease) {
    return new Change(
        "tester " + lease.header(),
        "the lease of a tester with " + lease.header().name(),
        lease.lease(),
        Kind.STANDS);
  }

  static Change resetOfGuards() {
    return new Change("breaker " + ANY, "the reset of all guards", null, Kind.RESTORES);
  }

  /** Whether this takes the place of an earlier change to a subject. */
  boolean replaces(String earlier) {
    return subjects.stream()
        .anyMatch(
            subject ->
                subject.endsWith(ANY)
                    ? earlier.startsWith(subject.substring(0, subject.length() - ANY.length()))
                    : earlier.equals(subject));
  }

  /** Whether the other change starts a fault, and this one ends it. */
  boolean endsFault(Change other) {
    String subject = other.subjects.get(0);
    return kind != Kind.STANDS
        && other.kind == Kind.STANDS
        && subject.startsWith(FAULT)
        && replaces(subject);
  }

  /** One subject for each key, since keys that were set together can be undone one by one. */
  private static List<String> settings(String pattern, Collection<String> keys) {
    return keys.stream().map(key -> "setting " + pattern + "\n" + key).toList();
  }
}
