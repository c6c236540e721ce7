package dev.fusebox;

/** What a method throws under an injected error that names no exception class. */
public class InjectedFaultException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Makes an injected error, with a message that names its fault. */
  public InjectedFaultException(String message) {
    super(message);
  }
}
