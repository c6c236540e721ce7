package dev.fusebox;

import java.time.Duration;

/** The call was refused because its {@link Switchable} feature is switched off. */
public class SwitchedOffException extends RejectedException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes a refusal; see {@link RejectedException#RejectedException(String, Duration, boolean)}.
   */
  public SwitchedOffException(String message, Duration retryAfter, boolean stackTrace) {
    super(message, retryAfter, stackTrace);
  }
}
