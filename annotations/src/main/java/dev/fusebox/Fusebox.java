package dev.fusebox;

/**
 * What an application can ask the agent. The agent replaces these methods' answers; the bodies here
 * are the answers without it.
 */
public final class Fusebox {
  private Fusebox() {}

  /** Whether the agent is running in this JVM, so that the annotations are in force. */
  public static boolean isActive() {
    return false;
  }

  /**
   * Fails if the annotations are not in force. Call it at start, so that a deployment that has lost
   * its {@code -javaagent} flag does not run unguarded.
   *
   * @throws IllegalStateException if the agent is not running
   */
  public static void requireAgent() {
    if (!isActive()) {
      throw new IllegalStateException(
          "The Fusebox agent is not running, so no guard is in force."
              + " Start the JVM with -javaagent:/path/to/fusebox.jar");
    }
  }

  /** Whether a fallback or a stale value has gone into the request that this thread is serving. */
  public static boolean isDegraded() {
    return false;
  }
}
