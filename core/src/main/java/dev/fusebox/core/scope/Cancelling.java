package dev.fusebox.core.scope;

/**
 * Marks a thread while the agent cancels asynchronous work on it. The work's executor may react by
 * interrupting its worker. The agent caused that interrupt, so it must not be allowed to close an
 * NIO channel.
 */
public final class Cancelling extends Scope {
  private Cancelling() {}

  public static void run(Runnable cancel) {
    try (Cancelling scope = new Cancelling()) {
      scope.open();
      cancel.run();
    }
  }

  public static boolean isUnderWay() {
    return find(Cancelling.class) != null;
  }
}
