package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/**
 * The value of one attribute, and where it came from.
 *
 * @param key {@code section.attribute}, such as {@code circuitBreaker.openFor}
 * @param remainingMillis what is left of a live change's lease, or null if it has none
 * @param note the note of a live change
 */
public record Setting(
    String target,
    String key,
    String value,
    Source source,
    @Nullable Long remainingMillis,
    @Nullable String note) {
  /** The layers of settings. A later one overrides an earlier one. */
  public enum Source {
    DEFAULT,
    ANNOTATION,
    FILE,
    LIVE
  }
}
