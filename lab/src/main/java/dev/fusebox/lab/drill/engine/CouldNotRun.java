package dev.fusebox.lab.drill.engine;

/**
 * Ends a drill with no verdict. The message is a sentence or two that give the cause and the fix.
 */
public final class CouldNotRun extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CouldNotRun(String message) {
    super(message);
  }

  /** Going on would make another library's guard refuse other callers. */
  public static CouldNotRun sharedGuard(String target) {
    return new CouldNotRun(
        "Others are calling "
            + target
            + ", and a drill has no copy of another library's guards: going on would make it refuse their calls too."
            + " Drill an instance that has no other traffic. To fail everybody's calls on purpose, use --watch or a file with no requests.");
  }

  /** Others call the target, and the drill's requests were not followed to it. */
  public static CouldNotRun notReached(String target) {
    return new CouldNotRun(
        "The requests do not reach "
            + target
            + ", as far as the drill can tell: the calls there may all be other traffic. Check the URL. If it is right, stop the other traffic: requests are followed only on a server that the agent knows, not through a queue, and if no proxy drops their Fusebox-Drill header.");
  }
}
