package dev.fusebox.control;

/** The target, fault or feature that a request names does not exist. */
public final class NotFoundException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotFoundException(String message) {
    super(message);
  }
}
