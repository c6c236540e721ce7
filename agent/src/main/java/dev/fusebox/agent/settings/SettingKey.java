package dev.fusebox.agent.settings;

import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;

/**
 * The name of one setting, such as {@code retry.attempts} or {@code rateLimited.2.value}.
 *
 * @param number which of a method's limits is meant, from 1; 1 for every other guard
 */
record SettingKey(Section section, int number, Attribute attribute) {
  static final int MAX_LIMITS = 9;

  /**
   * Reads a key. A guard's name alone means its {@code enabled} if the value is true or false, and
   * otherwise its {@code value}.
   */
  static SettingKey parse(String typed, String value) {
    String[] parts = typed.split("\\.", -1);
    ForeignNames.refuseGuard(parts[0]);
    Section section = Section.parse(parts[0]);
    int next = 1;
    int number = 1;
    if (parts.length > 1 && !parts[1].isEmpty() && ValueType.isCount(parts[1])) {
      number = number(section, parts[next++]);
    }
    if (parts.length > next + 1) {
      throw new IllegalArgumentException(
          Names.quote(typed) + " is not a setting; write it like retry.attempts");
    }
    if (parts.length > next) {
      ForeignNames.refuseAttribute(section.key(), parts[next]);
    }
    String bare = section.has("value") && !Flags.isFlag(value) ? "value" : "enabled";
    return new SettingKey(
        section, number, section.attribute(parts.length > next ? parts[next] : bare));
  }

  private static int number(Section section, String typed) {
    if (section != Section.RATE_LIMITED) {
      throw new IllegalArgumentException("a method has only one " + section.key());
    }
    if (typed.length() != 1 || typed.charAt(0) < '1' || typed.charAt(0) > '0' + MAX_LIMITS) {
      throw new IllegalArgumentException("limits are numbered from 1 to " + MAX_LIMITS);
    }
    return typed.charAt(0) - '0';
  }

  /** The name of a guard within its method, such as {@code rateLimited.2}. */
  static String guardId(Section section, int number) {
    return number == 1 ? section.key() : section.key() + "." + number;
  }

  String guardId() {
    return guardId(section, number);
  }

  @Override
  public String toString() {
    return guardId() + "." + attribute.name();
  }
}
