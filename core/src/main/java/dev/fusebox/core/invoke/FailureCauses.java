package dev.fusebox.core.invoke;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureCause.Kind;
import dev.fusebox.core.reflect.TypeNames;
import java.util.concurrent.TimeoutException;

/** Tells the kind of a failure from the classes of an exception and its causes. */
public final class FailureCauses {
  private static final TypeNames UNKNOWN_HOST =
      new TypeNames(
          "java.net.UnknownHostException", "java.nio.channels.UnresolvedAddressException");
  private static final TypeNames REFUSED = new TypeNames("java.net.ConnectException");
  private static final TypeNames LOST =
      new TypeNames(
          "java.io.EOFException",
          "java.net.SocketException",
          "java.nio.channels.ClosedChannelException",
          "org.apache.hc.core5.http.ConnectionClosedException",
          "org.apache.hc.core5.http.NoHttpResponseException",
          "org.apache.http.ConnectionClosedException",
          "org.apache.http.NoHttpResponseException",
          "reactor.netty.http.client.PrematureCloseException");

  private FailureCauses() {}

  /**
   * The cause of a call's failure.
   *
   * @param timedOut whether a deadline is known to have ended the call, whatever it threw
   */
  public static FailureCause of(Throwable thrown, boolean timedOut) {
    Kind kind = timedOut ? Kind.TIMEOUT : kind(thrown);
    return new FailureCause(kind, Causes.peel(thrown).getClass().getName());
  }

  /** Clients share no type for a timeout, but all name theirs so. */
  public static boolean isTimeout(Throwable thrown) {
    return thrown instanceof TimeoutException || thrown.getClass().getName().contains("Timeout");
  }

  /** The order matters: the JDK's client wraps an unknown host in a {@code ConnectException}. */
  private static Kind kind(Throwable thrown) {
    if (has(thrown, UNKNOWN_HOST)) {
      return Kind.UNKNOWN_HOST;
    }
    if (Causes.anyCause(thrown, FailureCauses::isTimeout)) {
      return Kind.TIMEOUT;
    }
    if (has(thrown, REFUSED)) {
      return Kind.CONNECTION_REFUSED;
    }
    return has(thrown, LOST) ? Kind.CONNECTION_LOST : Kind.EXCEPTION;
  }

  private static boolean has(Throwable thrown, TypeNames types) {
    return Causes.anyCause(thrown, cause -> types.includes(cause.getClass()));
  }
}
