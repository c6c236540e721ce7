package dev.fusebox.agent.settings;

import org.jspecify.annotations.Nullable;

/**
 * One attribute of a guard.
 *
 * @param initial its default; null if it is required, or {@link GuardSettings} derives it
 * @param common whether guards that share a name must agree on it
 */
record Attribute(String name, ValueType type, @Nullable String initial, boolean common) {
  /** An attribute that each method sets for itself. */
  static Attribute own(String name, ValueType type, @Nullable String initial) {
    return new Attribute(name, type, initial, false);
  }

  /** An attribute of the state that methods may share by name. */
  static Attribute common(String name, ValueType type, @Nullable String initial) {
    return new Attribute(name, type, initial, true);
  }
}
