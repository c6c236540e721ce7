package dev.fusebox.lab.load;

import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Why a request had no response. The client's own message is dropped: it may quote the request. */
public enum TransportFailure {
  TIMEOUT("no answer in time"),
  REFUSED("connection refused"),
  UNKNOWN_HOST("unknown host"),
  TLS("TLS handshake failed"),
  BROKEN("connection broken"),
  /** The generator's fault, not the server's. */
  EXHAUSTED("the generator ran out of sockets or memory");

  private final String text;

  TransportFailure(String text) {
    this.text = text;
  }

  static TransportFailure of(Throwable thrown) {
    if (thrown instanceof BindException
        || thrown instanceof RejectedExecutionException
        || thrown instanceof OutOfMemoryError) {
      return EXHAUSTED;
    }
    if (thrown instanceof TimeoutException || thrown instanceof SocketTimeoutException) {
      return TIMEOUT;
    }
    if (thrown instanceof ConnectException) {
      return REFUSED;
    }
    if (thrown instanceof UnknownHostException || thrown instanceof UnresolvedAddressException) {
      return UNKNOWN_HOST;
    }
    return thrown instanceof SSLException ? TLS : BROKEN;
  }

  @Override
  public String toString() {
    return text;
  }
}
