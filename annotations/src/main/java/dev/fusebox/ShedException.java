package dev.fusebox;

import java.time.Duration;

/** The call was refused to leave room for calls of a higher {@link Priority}. */
public class ShedException extends RejectedException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes a refusal; see {@link RejectedException#RejectedException(String, Duration, boolean)}.
   */
  public ShedException(String message, Duration retryAfter, boolean stackTrace) {
    super(message, retryAfter, stackTrace);
  }
}
