package dev.fusebox.core.time;

/** Monotonic time. Readings may wrap, so compare them only by subtracting. */
public interface Clock {
  long nanoTime();

  /**
   * Whether the JVM stood still at this recent reading, so that nothing could have been on time.
   */
  default boolean wasPausedAt(long time) {
    return false;
  }
}
