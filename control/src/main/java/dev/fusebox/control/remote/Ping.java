package dev.fusebox.control.remote;

/**
 * The result of a request that costs an agent no work. It tells a JVM that is frozen from one that
 * is busy with a large answer.
 */
public enum Ping {
  ANSWERED,
  /** The agent is loading its server, and will answer other requests when that is done. */
  STARTING,
  SILENT;

  /** How the request begins. A starting agent answers it with 503. */
  public static final String REQUEST = "HEAD /api/session ";
}
