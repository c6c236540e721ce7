package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.control.text.TargetPattern;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change, such as a fault or a setting, that a drill applies during a phase. It stays in force if
 * the next phase has an equal one.
 */
public sealed interface Condition {
  /** For a report. */
  String describe();

  /** A fault. Its lease and id are the engine's to set. */
  record Injected(FaultSpec spec) implements Condition {
    @Override
    public String describe() {
      String effect = spec.effect();
      if (spec.whenHeader() != null) {
        effect = effect.replace(spec.whenHeader(), spec.headerName() + "=…");
      }
      return "fault on " + spec.target() + ": " + effect;
    }
  }

  /** Has the calls of methods with no guard counted. It changes nothing, and may match nothing. */
  record Observed(String target) implements Leased {
    @Override
    public String describe() {
      return "observing " + target;
    }

    @Override
    public void send(Instance instance, Duration lease, String note) {
      setting().send(instance, lease, note);
    }

    @Override
    public boolean applies(Instance instance) {
      return true;
    }

    @Override
    public Optional<Earlier> displaces(Instance instance) {
      return setting().displaces(instance);
    }

    private Changed setting() {
      return new Changed(target, "observed", "true");
    }
  }

  /** A condition that is renewed by sending it again, and ended by sending it with a tiny lease. */
  sealed interface Leased extends Condition {
    void send(Instance instance, Duration lease, String note);

    /** Whether it changes anything on this instance. */
    boolean applies(Instance instance);

    /** Somebody's lease on the same thing, which this one would replace. */
    Optional<Earlier> displaces(Instance instance);
  }

  /** A lease that was in force before the drill's. */
  record Earlier(Leased condition, long remainingMillis, String note) {
    static Optional<Earlier> of(Leased condition, @Nullable Long remaining, @Nullable String note) {
      return Optional.ofNullable(remaining)
          .map(millis -> new Earlier(condition, millis, Objects.requireNonNullElse(note, "")));
    }
  }

  /** One setting of the targets that match a pattern. */
  record Changed(String target, String key, String value) implements Leased {
    @Override
    public String describe() {
      return key + "=" + value + " on " + target;
    }

    @Override
    public void send(Instance instance, Duration lease, String note) {
      instance.set(new SettingsChange(target, Map.of(key, value), lease, note));
    }

    @Override
    public boolean applies(Instance instance) {
      return instance.settings(target).stream().anyMatch(s -> s.source() == Setting.Source.LIVE);
    }

    @Override
    public Optional<Earlier> displaces(Instance instance) {
      List<String> spellings =
          Stream.of("", ".value", ".enabled").map(end -> Names.canonical(key + end)).toList();
      List<Setting> changes = instance.liveSettings();
      TargetPattern own =
          ShortNames.among(
              TargetPattern.parse(target), changes.stream().map(Setting::target).toList());
      return changes.stream()
          .filter(live -> TargetPattern.parse(live.target()).equals(own))
          .filter(live -> spellings.contains(Names.canonical(live.key())))
          .flatMap(
              live ->
                  Earlier.of(
                      new Changed(target, live.key(), live.value()),
                      live.remainingMillis(),
                      live.note())
                      .stream())
          .findFirst();
    }
  }

  /** A feature switch. */
  record Switched(String feature, boolean on) implements Leased {
    @Override
    public String describe() {
      return "feature " + feature + (on ? " on" : " off");
    }

    @Override
    public void send(Instance instance, Duration lease, String note) {
      instance.switchFeature(new FeatureChange(feature, on, lease, note));
    }

    @Override
    public boolean applies(Instance instance) {
      return find(instance).filter(found -> !found.targets().isEmpty()).isPresent();
    }

    @Override
    public Optional<Earlier> displaces(Instance instance) {
      return find(instance)
          .flatMap(f -> Earlier.of(new Switched(feature, f.on()), f.remainingMillis(), f.note()));
    }

    private Optional<Switches.Feature> find(Instance instance) {
      return instance.switches().features().stream()
          .filter(found -> Names.canonical(found.name()).equals(Names.canonical(feature)))
          .findFirst();
    }
  }

  /** Shedding a share of the calls at or below a level. */
  record Shedding(Switches.Level level, int percent) implements Leased {
    @Override
    public String describe() {
      return "shedding " + percent + "% at or below " + level;
    }

    @Override
    public void send(Instance instance, Duration lease, String note) {
      instance.shed(new ShedChange(level, percent, lease, note));
    }

    @Override
    public boolean applies(Instance instance) {
      return true;
    }

    @Override
    public Optional<Earlier> displaces(Instance instance) {
      return Optional.ofNullable(instance.switches().shedding())
          .flatMap(
              s -> Earlier.of(new Shedding(s.level(), s.percent()), s.remainingMillis(), s.note()));
    }
  }
}
