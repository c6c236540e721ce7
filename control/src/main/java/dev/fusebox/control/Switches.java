package dev.fusebox.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The degradation switches.
 *
 * @param features every {@code @Switchable} feature, on or off
 * @param shedding null when nothing is being shed
 */
public record Switches(List<Feature> features, @Nullable Shedding shedding) {
  /** One feature. {@code remainingMillis} is null when its state has no lease. */
  public record Feature(
      String name,
      boolean on,
      List<String> targets,
      @Nullable Long remainingMillis,
      @Nullable String note) {}

  /** A share of all calls at or below a level is refused. */
  public record Shedding(
      Level level, int percent, @Nullable Long remainingMillis, @Nullable String note) {}

  /** The levels of {@code @Priority}, lowest first. */
  public enum Level {
    LOW,
    NORMAL,
    CRITICAL
  }
}
