package dev.fusebox;

import java.time.Duration;

/**
 * A guard refused the call, so it was never made. A refusal says nothing about the dependency:
 * breakers do not count it, and retries do not repeat it.
 */
public class RejectedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** How long the caller should wait. */
  private final Duration retryAfter;

  /**
   * Makes a refusal.
   *
   * @param message which guard refused, and why
   * @param retryAfter how long the caller should wait before trying again
   * @param stackTrace whether to record a stack trace, which is most of a refusal's cost. Without
   *     one it takes no suppressed exceptions either, so that many calls can share it
   */
  public RejectedException(String message, Duration retryAfter, boolean stackTrace) {
    super(message, null, stackTrace, stackTrace);
    this.retryAfter = retryAfter;
  }

  /** How long to wait before a new call has a chance to pass. */
  public Duration retryAfter() {
    return retryAfter;
  }
}
