package dev.fusebox.agent.time;

/** Monotonic time. Readings may wrap, so compare them only by subtracting. */
public interface Clock {
  long nanoTime();
}
