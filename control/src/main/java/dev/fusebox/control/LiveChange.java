package dev.fusebox.control;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way in which an instance is not as it was deployed. Whatever its kind, it can be undone, and
 * made again on another instance or for longer.
 *
 * @param id the same on every instance that has this change
 * @param subject the pattern of a fault or a setting, a feature's name, the level of a shedding, or
 *     the target of a breaker
 * @param key a setting's key or a fault's id; otherwise empty
 * @param value a fault's effect, {@code off}, the per cent that is shed, a breaker's state, or a
 *     setting's value
 * @param remainingMillis null if it lasts until it is undone
 * @param whenHeader the tester whose requests alone it hits; null if it hits everybody's
 * @param fault the whole fault, if it is one
 * @param instances in a fleet, the members that have it; otherwise empty
 */
public record LiveChange(
    String id,
    Kind kind,
    String subject,
    String key,
    String value,
    @Nullable Long remainingMillis,
    @Nullable String note,
    @Nullable TesterHeader whenHeader,
    @Nullable Fault fault,
    List<String> instances) {

  /** What has been changed. */
  public enum Kind {
    FAULT,
    BREAKER,
    FEATURE,
    SHEDDING,
    SETTING
  }

  /** Lists the changes among an instance's state, by kind. */
  public static List<LiveChange> among(
      List<Fault> faults, List<TargetStats> targets, Switches switches, List<Setting> settings) {
    List<LiveChange> all = new ArrayList<>();
    for (Fault fault : faults) {
      FaultSpec spec = fault.spec();
      all.add(
          new LiveChange(
              "FAULT " + fault.id(),
              Kind.FAULT,
              spec.target(),
              fault.id(),
              spec.effect(),
              fault.remainingMillis(),
              spec.note(),
              spec.whenHeader() == null ? null : TesterHeader.parse(spec.whenHeader()),
              fault,
              List.of()));
    }
    for (TargetStats target : targets) {
      BreakerStats breaker = target.breaker();
      boolean ours = !target.kind().has(TargetKind.Trait.FOREIGN);
      if (ours && breaker != null && breaker.forced()) {
        all.add(of(Kind.BREAKER, target.name(), "", breaker.state().name(), null, null, null));
      }
    }
    addSwitches(switches.features(), switches.shedding(), null, all);
    switches.held().forEach(own -> addSwitches(own.features(), own.shedding(), own.header(), all));
    for (Setting each : settings) {
      all.add(
          of(
              Kind.SETTING,
              each.target(),
              each.key(),
              each.value(),
              each.remainingMillis(),
              each.note(),
              null));
    }
    return all;
  }

  private static void addSwitches(
      List<Switches.Feature> features,
      Switches.@Nullable Shedding shed,
      @Nullable TesterHeader header,
      List<LiveChange> all) {
    for (Switches.Feature each : features) {
      if (!each.on()) {
        all.add(
            of(Kind.FEATURE, each.name(), "", "off", each.remainingMillis(), each.note(), header));
      }
    }
    if (shed != null) {
      String percent = Integer.toString(shed.percent());
      all.add(
          of(
              Kind.SHEDDING,
              shed.level().name(),
              "",
              percent,
              shed.remainingMillis(),
              shed.note(),
              header));
    }
  }

  private static LiveChange of(
      Kind kind,
      String subject,
      String key,
      String value,
      @Nullable Long remainingMillis,
      @Nullable String note,
      @Nullable TesterHeader header) {
    String layer = remainingMillis == null ? "lasting" : "timed";
    String id = String.join(" ", kind.name(), layer, subject, key + "=" + value) + forWhom(header);
    return new LiveChange(
        id, kind, subject, key, value, remainingMillis, note, header, null, List.of());
  }

  private static String forWhom(@Nullable TesterHeader header) {
    return header == null ? "" : " for " + header;
  }

  /** Where it is kept. An instance has at most one change in each slot. */
  public List<Object> slot() {
    return switch (kind) {
      case SHEDDING -> List.of(kind, forWhom(whenHeader));
      // A timed setting lies over a lasting one, and both are listed.
      case SETTING -> List.of(kind, subject, key, remainingMillis == null);
      case FAULT, BREAKER, FEATURE -> List.of(kind, subject, key, forWhom(whenHeader));
    };
  }

  /** A phrase for a sentence, such as "the shedding of 10% at LOW". */
  public String describe() {
    return switch (kind) {
      case FAULT -> "fault " + key + " on " + subject;
      case BREAKER -> "the breaker of " + subject + " forced " + value.toLowerCase(Locale.ROOT);
      case FEATURE -> "the feature " + subject + " switched off" + forWhom(whenHeader);
      case SHEDDING -> "the shedding of " + value + "% at " + subject + forWhom(whenHeader);
      case SETTING -> "the setting " + key + "=" + value + " on " + subject;
    };
  }

  /** Takes it away. A lasting change that a timed one covered then applies again. */
  public void undoOn(Instance instance) {
    boolean timed = remainingMillis != null;
    switch (kind) {
      case FAULT -> instance.removeFault(key);
      case BREAKER ->
          instance.changeBreaker(new BreakerChange(subject, BreakerChange.Action.RESET, null));
      case FEATURE ->
          instance.switchFeature(
              new FeatureChange(
                  subject, !timed, timed ? Instance.ENDING_LEASE : null, null, whenHeader));
      case SHEDDING ->
          instance.shed(
              timed
                  ? new ShedChange(
                      level(),
                      Integer.parseInt(value),
                      Instance.ENDING_LEASE,
                      null,
                      null,
                      whenHeader)
                  : new ShedChange(level(), 0, null, null, null, whenHeader));
      case SETTING ->
          instance.unset(
              subject, List.of(key), timed ? Setting.Layer.TIMED : Setting.Layer.LASTING);
    }
  }

  /**
   * Makes it on an instance that lacks it.
   *
   * @param lease null for until it is undone, or for a fault's own lease
   */
  public void makeOn(Instance instance, @Nullable Duration lease) {
    switch (kind) {
      case FAULT -> {
        FaultSpec spec = Objects.requireNonNull(fault).spec();
        instance.addFault(
            spec.toBuilder().id(key).lease(lease == null ? spec.lease() : lease).build());
      }
      case BREAKER -> {
        boolean open = value.equals(BreakerState.OPEN.name());
        instance.changeBreaker(
            new BreakerChange(
                subject, open ? BreakerChange.Action.OPEN : BreakerChange.Action.CLOSE, note));
      }
      case FEATURE ->
          instance.switchFeature(new FeatureChange(subject, false, lease, note, whenHeader));
      case SHEDDING ->
          instance.shed(
              new ShedChange(
                  level(), Integer.parseInt(value), lease, note, lease == null, whenHeader));
      case SETTING -> instance.set(new SettingsChange(subject, Map.of(key, value), lease, note));
    }
  }

  /** Puts off its end, on an instance that has it. */
  public void extendOn(Instance instance, Duration more) {
    if (remainingMillis == null) {
      throw new IllegalArgumentException(describe() + " has no end to put off");
    }
    Duration lease = more.plusMillis(remainingMillis);
    if (kind == Kind.FAULT) {
      FaultSpec.checkLease(lease);
      instance.renewFault(key, lease);
    } else {
      makeOn(instance, lease);
    }
  }

  private Switches.Level level() {
    return Switches.Level.valueOf(subject);
  }
}
