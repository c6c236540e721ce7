package dev.fusebox.control.remote;

/**
 * Keeps a change from being made long after its sender gave up on it. A request to a frozen JVM
 * waits in the socket, and on the thaw would race with whatever was sent after it.
 *
 * <p>Every answer of the API carries the server's time. A client sends a recent reading back with
 * each change, and the server refuses the change with 412 if the reading has grown old. A client
 * that is still waiting then sends it again. Only the server's clock is compared.
 */
public final class ChangeStamp {
  /** The header of an answer: the server's time, in milliseconds since the epoch. */
  public static final String SERVER_TIME = "Fusebox-Time";

  /** The header of a change: a value of {@link #SERVER_TIME} that its sender has just read. */
  public static final String SENT_AT = "Fusebox-Sent-At";

  public static final long MAX_AGE_MILLIS = 5_000;

  private ChangeStamp() {}
}
