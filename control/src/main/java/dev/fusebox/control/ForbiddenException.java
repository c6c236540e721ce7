package dev.fusebox.control;

/**
 * The request is well formed but not allowed: the token is wrong or read-only, or faults are off.
 */
public final class ForbiddenException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ForbiddenException(String message) {
    super(message);
  }
}
