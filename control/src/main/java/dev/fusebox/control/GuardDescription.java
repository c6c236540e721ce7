package dev.fusebox.control;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A kind of guard, described so that a form can be built for it.
 *
 * @param key its name in settings, such as {@code circuitBreaker}
 * @param attributes all but those that the modes set. Setting one adds the guard to a target
 */
public record GuardDescription(
    String key, String title, List<Attribute> attributes, List<Mode> modes) {
  /**
   * One attribute of the guard.
   *
   * @param defaultValue null if it must be given, or follows from the other attributes
   * @param choices empty if its values cannot be listed
   * @param targets the kinds of target on which it can be set
   */
  public record Attribute(
      String name,
      String description,
      @Nullable String defaultValue,
      List<String> choices,
      List<TargetKind> targets) {}

  /** A way to run the guard, such as "Observe only", and the attributes that choose it. */
  public record Mode(String title, Map<String, String> values) {}
}
