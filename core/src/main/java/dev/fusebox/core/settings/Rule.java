package dev.fusebox.core.settings;

import dev.fusebox.control.Lease;
import dev.fusebox.control.Setting;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.guard.switchable.SwitchableKind;
import dev.fusebox.core.kind.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One value from the config file or a live change, for the targets that match a pattern. */
public final class Rule {
  /** The pattern whose rules adjust the guards that are there, and add none. */
  public static final TargetPattern EVERY_METHOD = TargetPattern.parse("*");

  final TargetPattern pattern;
  final SettingKey key;
  final String text;
  final Origin origin;

  /**
   * Where a rule came from.
   *
   * @param place the file and line, for messages
   * @param rank among rules for one attribute, the highest wins
   */
  record Origin(
      Setting.Source source, String place, long rank, Lease lease, @Nullable String note) {}

  Rule(TargetPattern pattern, String key, @Nullable String value, Origin origin) {
    TargetKind.refuseIfForeign(pattern.toString(), key, "change it in that library's settings");

    this.pattern = pattern;
    this.key = SettingKey.parse(key, value == null ? "" : value);
    this.key.checkAppliesTo(pattern);
    this.origin = origin;
    try {
      ValueType<?> type = this.key.attribute().type();
      this.text = type.tidy(value == null ? type.ofNull() : value);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(this.key + ": " + e.getMessage(), e);
    }
  }

  private Rule(Rule original, TargetPattern pattern) {
    this.pattern = pattern;
    this.key = original.key;
    this.text = original.text;
    this.origin = original.origin;
  }

  /**
   * A file's rules, with the classes of short names in full. A name that no class fits yet, as in a
   * web application that is still to be deployed, applies to whichever class comes to fit it.
   *
   * @param resolve gives a full name if a class fits, and throws if several do
   */
  public static List<Rule> withFullNames(
      List<Rule> rules, Function<TargetPattern, Optional<TargetPattern>> resolve) {
    List<Rule> resolved = new ArrayList<>();
    Map<TargetPattern, TargetPattern> known = new HashMap<>();
    for (Rule rule : rules) {
      try {
        TargetPattern full = known.get(rule.pattern);
        if (full == null) {
          Optional<TargetPattern> found = resolve.apply(rule.pattern);
          full = found.isPresent() ? found.get() : rule.pattern.inAnyPackage();
          known.put(rule.pattern, full);
        }
        resolved.add(new Rule(rule, full));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(rule.place() + ": " + e.getMessage(), e);
      }
    }
    return resolved;
  }

  /** A pattern for methods reaches no other target, though its stars might match the name. */
  boolean matches(String signature, List<String> aliases) {
    return pattern.namesMethods() == (TargetKind.of(signature) == TargetKind.METHOD)
        && pattern.matches(signature, aliases);
  }

  public TargetPattern pattern() {
    return pattern;
  }

  /**
   * Whether it gives a guard to a method that has none of its kind. Otherwise it only adjusts the
   * guards that are there.
   */
  public boolean addsGuard() {
    return !pattern.equals(EVERY_METHOD) && key.kind().isAddedBy(key.attribute(), text);
  }

  /** Whether it may do nothing but adjust the guard that another rule adds. */
  public boolean mayDependOn(Rule adding) {
    return !addsGuard()
        && guardId().equals(adding.guardId())
        && (pattern.equals(adding.pattern) || !pattern.hasWildcard());
  }

  boolean isTimed() {
    return origin.lease().isTimed();
  }

  /** The feature that it puts methods under, or null if it is about something else. */
  public @Nullable String feature() {
    return key.kind() == SwitchableKind.KIND && addsGuard() ? text : null;
  }

  boolean isLive() {
    return origin.source() == Setting.Source.LIVE;
  }

  /** The guard that it is about, such as {@code rateLimited.2}. */
  public String guardId() {
    return key.guardId();
  }

  /** The file and line, or a word for a live change. */
  public String place() {
    return origin.place();
  }

  /** Whether it is about a guard that one of these methods has. */
  public boolean reachesAny(List<MethodSettings> methods) {
    for (MethodSettings method : methods) {
      if (method.isReachedBy(this)) {
        return true;
      }
    }
    return false;
  }

  /** The report on a rule that reaches nothing. */
  public Problem idleProblem() {
    String none = pattern.namesMethods() ? " matches no method" : " matches no target";
    String what = addsGuard() ? none : none + " with a " + guardId();
    return new Problem(
        Problem.Kind.CONFIG, place(), pattern + what + ", so " + this + " does nothing");
  }

  Setting view(String target, String shownKey, long now) {
    Long remaining = origin.lease().remainingMillis(now);
    return new Setting(target, shownKey, text, origin.source(), remaining, origin.note());
  }

  @Override
  public String toString() {
    return key + "=" + text;
  }
}
