package dev.fusebox.control;

/**
 * A circuit breaker at this moment.
 *
 * @param forced whether it is held in this state until it is reset
 * @param calls the calls in its window
 * @param minCalls the calls that it needs before it judges
 * @param failureRate the per cent of the window that failed
 * @param slowRate the per cent of the window that was slow
 * @param openForMillis how much longer it stays open; 0 in other states and when forced
 */
public record BreakerStats(
    BreakerState state,
    boolean forced,
    long calls,
    int minCalls,
    double failureRate,
    double slowRate,
    long openForMillis) {}
