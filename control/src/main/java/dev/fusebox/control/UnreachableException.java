package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/** An agent did not answer, or answered with something other than its API. */
public final class UnreachableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnreachableException(String message) {
    super(message);
  }

  public UnreachableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
