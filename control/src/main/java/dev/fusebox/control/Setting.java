package dev.fusebox.control;

import java.util.List;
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
  /** Which live change an undo takes away, where a timed one lies over a lasting one. */
  public enum Layer {
    /** The one that is in force, so that the other applies again. */
    TOP,
    TIMED,
    LASTING,
    BOTH;

    /** What an undo means unless it says more: one change for each key, or with no key, all. */
    public static Layer usualFor(List<String> keys) {
      return keys.isEmpty() ? BOTH : TOP;
    }
  }

  /** The layers of settings. A later one overrides an earlier one. */
  public enum Source {
    DEFAULT,
    ANNOTATION,
    FILE,
    LIVE,
    /** Read from another library's guard. Nothing overrides it. */
    LIBRARY
  }
}
