package dev.fusebox;

import java.time.Duration;

/** The call was refused because a {@link CircuitBreaker} is open, or is busy probing. */
public class CircuitOpenException extends RejectedException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes a refusal; see {@link RejectedException#RejectedException(String, Duration, boolean)}.
   */
  public CircuitOpenException(String message, Duration retryAfter, boolean stackTrace) {
    super(message, retryAfter, stackTrace);
  }
}
