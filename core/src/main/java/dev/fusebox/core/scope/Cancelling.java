package dev.fusebox.core.scope;

/**
 * A thread that is cancelling the work behind an asynchronous result. The work's executor may
 * answer that with an interrupt, which is then ours, and so must not close a channel.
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
