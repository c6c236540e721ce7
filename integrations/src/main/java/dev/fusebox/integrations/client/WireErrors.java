package dev.fusebox.integrations.client;

import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.concurrent.ExecutionException;

/** What a socket throws, in the JDK's own words, which some clients and applications match. */
public final class WireErrors {
  private WireErrors() {}

  public static ConnectException refused() {
    return new ConnectException("Connection refused");
  }

  public static SocketException reset() {
    return new SocketException("Connection reset");
  }

  public static SocketException brokenPipe() {
    return new SocketException("Broken pipe");
  }

  public static SocketTimeoutException readTimedOut() {
    return new SocketTimeoutException("Read timed out");
  }

  /** Clients do not retry this type, and no loop takes it for an idle socket's timeout. */
  public static InterruptedIOException deadlinePassed() {
    return new InterruptedIOException("the timeout has passed");
  }

  /** For a callback that takes no {@link Error}, which a fault may name. */
  public static Exception asException(Throwable error) {
    return error instanceof Exception exception ? exception : new ExecutionException(error);
  }
}
