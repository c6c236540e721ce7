package dev.fusebox.core.settings;

import dev.fusebox.control.TargetKind;
import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.guard.GuardKinds;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.ValueType;
import java.util.ArrayList;
import java.util.List;

/**
 * The name of one setting, such as {@code retry.attempts} or {@code rateLimited.2.value}.
 *
 * @param number which of a method's limits is meant, from 1; 1 for every other guard
 */
record SettingKey(GuardKind kind, int number, Attribute<?> attribute) {
  static final int MAX_LIMITS = 9;

  /**
   * Reads a key. A guard's name alone means its {@code enabled} if the value is true or false, and
   * otherwise its {@code value}.
   */
  static SettingKey parse(String typed, String value) {
    String[] parts = typed.split("\\.", -1);
    ForeignNames.refuseGuard(parts[0]);
    GuardKind kind = kind(parts[0]);
    int next = 1;
    int number = 1;
    if (parts.length > 1 && !parts[1].isEmpty() && ValueType.isCount(parts[1])) {
      number = number(kind, parts[next++]);
    }
    if (parts.length > next + 1) {
      throw new IllegalArgumentException(
          Names.quote(typed) + " is not a setting; write it like retry.attempts");
    }
    if (parts.length > next) {
      ForeignNames.refuseAttribute(kind.key(), parts[next]);
    }
    String bare = kind.find("value") != null && !Flags.isFlag(value) ? "value" : "enabled";
    return new SettingKey(kind, number, attribute(kind, parts.length > next ? parts[next] : bare));
  }

  private static GuardKind kind(String typed) {
    List<String> known = new ArrayList<>();
    for (GuardKind kind : GuardKinds.ALL) {
      if (Names.canonical(kind.key()).equals(Names.canonical(typed))) {
        return kind;
      }
      known.add(kind.key());
    }
    throw new IllegalArgumentException(
        "unknown guard " + Names.quote(typed) + "; " + Names.hint(typed, known));
  }

  private static Attribute<?> attribute(GuardKind kind, String typed) {
    List<String> known = new ArrayList<>();
    for (Attribute<?> attribute : kind.attributes()) {
      if (Names.canonical(attribute.name()).equals(Names.canonical(typed))) {
        return attribute;
      }
      known.add(attribute.name());
    }
    throw new IllegalArgumentException(
        "unknown attribute "
            + Names.quote(typed)
            + " of "
            + kind.key()
            + "; "
            + Names.hint(typed, known));
  }

  private static int number(GuardKind kind, String typed) {
    if (!kind.isRepeatable()) {
      throw new IllegalArgumentException("a method has only one " + kind.key());
    }
    if (typed.length() != 1 || typed.charAt(0) < '1' || typed.charAt(0) > '0' + MAX_LIMITS) {
      throw new IllegalArgumentException("limits are numbered from 1 to " + MAX_LIMITS);
    }
    return typed.charAt(0) - '0';
  }

  /** Refuses, by name, a setting that cannot work on the pattern's kind of target. */
  void checkAppliesTo(TargetPattern pattern) {
    TargetKind target = TargetKind.of(pattern.toString());
    if (target == TargetKind.METHOD && !pattern.namesMethods()) {
      throw new IllegalArgumentException(
          pattern + " could be any kind of target; start it with one, such as http: or route:");
    }
    if (!appliesTo(target)) {
      List<String> others = new ArrayList<>();
      for (TargetKind other : TargetKind.values()) {
        if (appliesTo(other)) {
          others.add(other == TargetKind.METHOD ? "a method" : other.prefix());
        }
      }
      throw new IllegalArgumentException(
          (kind.appliesTo(target) ? toString() : kind.key())
              + " cannot be set on "
              + pattern
              + "; it works on "
              + String.join(", ", others));
    }
  }

  private boolean appliesTo(TargetKind target) {
    return kind.appliesTo(target) && attribute.appliesTo(target);
  }

  /** The name of a guard within its method, such as {@code rateLimited.2}. */
  static String guardId(GuardKind kind, int number) {
    return number == 1 ? kind.key() : kind.key() + "." + number;
  }

  String guardId() {
    return guardId(kind, number);
  }

  @Override
  public String toString() {
    return guardId() + "." + attribute.name();
  }
}
