package dev.fusebox.agent.pipeline;

import dev.fusebox.control.text.Durations;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The position of one switch. A position with a lease lies on top of the lasting one, so a drill
 * never undoes what an operator did. Anybody may read it; changes come one at a time.
 */
final class Lever<T> {
  private record Position<T>(T value, @Nullable Long until, @Nullable String note) {}

  private Position<T> lasting;
  private volatile Position<T> current;

  Lever(T initial) {
    lasting = new Position<>(initial, null, null);
    current = lasting;
  }

  T value() {
    return current.value;
  }

  @Nullable String note() {
    return current.note;
  }

  @Nullable Long remainingMillis(long now) {
    Long until = current.until;
    return until == null ? null : TimeUnit.NANOSECONDS.toMillis(Math.max(0, until - now));
  }

  /** Moves the lever. False if that only renews a lease. */
  boolean set(T value, @Nullable Duration lease, @Nullable String note, long now) {
    boolean renewal = lease != null && current.until != null && current.value.equals(value);
    current = new Position<>(value, lease == null ? null : now + Durations.nanos(lease), note);
    if (lease == null) {
      lasting = current;
    }
    return !renewal;
  }

  /** Ends a lease that has run out, and says whether it did. */
  boolean expire(long now) {
    Long until = current.until;
    if (until == null || now - until < 0) {
      return false;
    }
    current = lasting;
    return true;
  }
}
