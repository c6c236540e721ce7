package dev.fusebox;

import org.jspecify.annotations.Nullable;

/**
 * A call passed its {@link Timeout}. Unlike a {@link RejectedException}, the call may have been
 * made, and may have taken effect.
 */
public class TimedOutException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes a timeout.
   *
   * @param message which method timed out, and after how long
   * @param cause what the body threw when it was cut short, if anything
   */
  public TimedOutException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
