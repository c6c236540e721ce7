package dev.fusebox.control;

/** The state of a circuit breaker. */
public enum BreakerState {
  CLOSED,
  OPEN,
  HALF_OPEN
}
