package dev.fusebox.control;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The degradation switches.
 *
 * @param features every {@code @Switchable} feature, on or off
 * @param shedding null when nothing is being shed
 * @param held what testers have switched for their own requests
 */
public record Switches(List<Feature> features, @Nullable Shedding shedding, List<Held> held) {
  public Switches(List<Feature> features, @Nullable Shedding shedding) {
    this(features, shedding, List.of());
  }

  /** Release 0.1.0 wrote no held switches. */
  public Switches {
    held = Objects.requireNonNullElse(held, List.of());
  }

  /** The switches as one tester has set them, with only the features that it has turned off. */
  public Switches heldTo(TesterHeader header) {
    return held.stream()
        .filter(own -> own.header().equals(header))
        .map(own -> new Switches(own.features(), own.shedding()))
        .findFirst()
        .orElse(new Switches(List.of(), null));
  }

  /** The features that are off, and the shedding, for requests with one header only. */
  public record Held(TesterHeader header, List<Feature> features, @Nullable Shedding shedding) {}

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
