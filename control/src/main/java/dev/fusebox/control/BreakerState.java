package dev.fusebox.control;

/** The state of a circuit breaker. */
public enum BreakerState {
  CLOSED,
  OPEN,
  HALF_OPEN;

  /** The type of event that tells of a transition to this state. */
  public Event.Type event() {
    return switch (this) {
      case OPEN -> Event.Type.BREAKER_OPENED;
      case HALF_OPEN -> Event.Type.BREAKER_HALF_OPENED;
      case CLOSED -> Event.Type.BREAKER_CLOSED;
    };
  }
}
