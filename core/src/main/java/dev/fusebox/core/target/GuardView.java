package dev.fusebox.core.target;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.core.tester.Tester;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The guards on a target, as readers see them. The defaults describe a target that has none. */
public interface GuardView {
  GuardView NONE = new GuardView() {};

  /** The guards that a tester's calls meet. */
  default GuardView seenBy(Tester tester) {
    return this;
  }

  /** The settings sections in force, such as {@code circuitBreaker}. */
  default List<String> sections() {
    return List.of();
  }

  /** The settings of another library's guards, by key. Fusebox's own come from its rules. */
  default Map<String, String> foreignSettings() {
    return Map.of();
  }

  /** Read for every target every 100 ms, so it must be cheap. */
  default @Nullable BreakerState breakerState(long now) {
    return null;
  }

  default @Nullable BreakerStats breaker(long now) {
    return null;
  }

  default List<LimiterStats> limiters(long now) {
    return List.of();
  }

  default @Nullable BulkheadStats bulkhead() {
    return null;
  }

  /** The size of an adaptive bulkhead, or 0. Read as often as {@link #breakerState}. */
  default int adaptiveLimit() {
    return 0;
  }
}
