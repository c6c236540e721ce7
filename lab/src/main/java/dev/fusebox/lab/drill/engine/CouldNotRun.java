package dev.fusebox.lab.drill.engine;

/**
 * Ends a drill with no verdict. The message is a sentence or two that give the cause and the fix.
 */
public final class CouldNotRun extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CouldNotRun(String message) {
    super(message);
  }
}
