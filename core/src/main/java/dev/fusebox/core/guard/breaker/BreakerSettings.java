package dev.fusebox.core.guard.breaker;

/**
 * When a breaker opens, and how it closes again.
 *
 * @param failureRate the per cent of failed calls that opens it
 * @param windowCalls how many recent calls it judges; 0 if the window is a time
 * @param windowNanos for how long it remembers calls; 0 if the window is a count
 * @param minCalls it judges no fewer calls than this
 * @param slowCallNanos a call that takes longer is slow; 0 if none is
 * @param slowRate the per cent of slow calls that opens it
 * @param openNanos for how long it refuses every call
 * @param maxOpenNanos that time doubles after each failed probe, up to this
 * @param probes how many trial calls must then succeed
 */
public record BreakerSettings(
    int failureRate,
    int windowCalls,
    long windowNanos,
    int minCalls,
    long slowCallNanos,
    int slowRate,
    long openNanos,
    long maxOpenNanos,
    int probes) {
  private static final int MOST_CALLS = 1_000_000;
  private static final int MOST_PROBES = 1_000;

  public BreakerSettings {
    requireBetween("failureRate", failureRate, 100);
    requireBetween("slowRate", slowRate, 100);
    requireBetween("probes", probes, MOST_PROBES);
    if (windowNanos == 0) {
      requireBetween("window", windowCalls, MOST_CALLS);
    } else if (windowCalls != 0 || windowNanos < 1_000_000) {
      throw new IllegalArgumentException(
          "window must be a number of calls, or a duration of at least 1ms");
    }
    if (minCalls < 1) {
      throw new IllegalArgumentException("minCalls is " + minCalls + "; it must be at least 1");
    }
    if (windowNanos == 0 && minCalls > windowCalls) {
      throw new IllegalArgumentException(
          "minCalls is "
              + minCalls
              + ", but the window holds only "
              + windowCalls
              + " calls; lower minCalls or widen the window");
    }
    if (openNanos <= 0) {
      throw new IllegalArgumentException("openFor must be longer than 0, such as 10s");
    }
    if (maxOpenNanos < openNanos) {
      throw new IllegalArgumentException(
          "maxOpenFor: it is shorter than openFor; raise it, or leave it out");
    }
    if (slowCallNanos < 0) {
      throw new IllegalArgumentException("slowCall cannot be negative");
    }
  }

  /** For how long the breaker refuses calls, once its probes have failed so many times in a row. */
  long openNanos(int reopenings) {
    return reopenings < Long.numberOfLeadingZeros(openNanos) - 1
        ? Math.min(maxOpenNanos, openNanos << reopenings)
        : maxOpenNanos;
  }

  private static void requireBetween(String attribute, int value, int most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(
          attribute + " is " + value + "; it must be from 1 to " + most);
    }
  }
}
