package dev.fusebox;

import java.time.Duration;

/** The call was refused because a {@link Bulkhead} had no free slot. */
public class BulkheadFullException extends RejectedException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes a refusal; see {@link RejectedException#RejectedException(String, Duration, boolean)}.
   */
  public BulkheadFullException(String message, Duration retryAfter, boolean stackTrace) {
    super(message, retryAfter, stackTrace);
  }
}
