package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/**
 * A circuit breaker at this moment. Where each key has one, it is that of the key in the worst
 * state.
 *
 * @param forced whether it is held in this state until it is reset
 * @param calls the calls in its window
 * @param minCalls the calls that it needs before it judges
 * @param failureRate the per cent of the window that failed
 * @param slowRate the per cent of the window that was slow
 * @param openForMillis how much longer it stays open; 0 in other states and when forced
 * @param nextOpenForMillis how long it opens for if its next probe fails; 0 if it is closed, or
 *     that time never grows
 * @param keys null unless each key has a breaker
 */
public record BreakerStats(
    BreakerState state,
    boolean forced,
    long calls,
    int minCalls,
    double failureRate,
    double slowRate,
    long openForMillis,
    long nextOpenForMillis,
    @Nullable Keys keys) {
  /**
   * The keys of a breaker. Their values are never shown, since they may be secrets.
   *
   * @param per the name of the key
   * @param count the keys that have a breaker of their own
   * @param notClosed the breakers that are open or half-open
   * @param overflowed calls whose key did not fit in the table and shared a hashed breaker
   */
  public record Keys(String per, long count, long notClosed, long overflowed) {}

  /** A breaker with no keys, whose open time never grows. */
  public BreakerStats(
      BreakerState state,
      boolean forced,
      long calls,
      int minCalls,
      double failureRate,
      double slowRate,
      long openForMillis) {
    this(state, forced, calls, minCalls, failureRate, slowRate, openForMillis, 0, null);
  }
}
