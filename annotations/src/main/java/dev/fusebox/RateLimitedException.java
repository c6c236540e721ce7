package dev.fusebox;

import java.time.Duration;

/** The call was refused because a {@link RateLimited} limit had no permit for it. */
public class RateLimitedException extends RejectedException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes a refusal; see {@link RejectedException#RejectedException(String, Duration, boolean)}.
   */
  public RateLimitedException(String message, Duration retryAfter, boolean stackTrace) {
    super(message, retryAfter, stackTrace);
  }
}
