package dev.fusebox.clients.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.Observation;
import dev.fusebox.clients.Scenario;
import dev.fusebox.clients.Scenario.Connection;
import dev.fusebox.clients.Subject;
import dev.fusebox.clients.Trouble;
import dev.fusebox.clients.WebServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;

/** What a client on a channel passes. It speaks just enough HTTP to use a {@link WebServer}. */
interface TcpSuite extends FidelitySuite {
  /** Keeps one connection, and makes another after a failure. */
  interface Client extends AutoCloseable {
    /** Sends {@link #request}, and waits until the reply holds {@code fine}. */
    void exchange(InetSocketAddress server) throws Exception;

    @Override
    void close() throws IOException;
  }

  Client client(Duration timeout) throws IOException;

  static ByteBuffer request() {
    return ByteBuffer.wrap("GET / HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(US_ASCII));
  }

  private static String get(Client client, URI uri) throws Exception {
    try {
      client.exchange(new InetSocketAddress(uri.getHost(), uri.getPort()));
      return "fine";
    } catch (Exception e) {
      client.close();
      throw e;
    }
  }

  @Override
  default Subject open(boolean tls, Duration timeout) throws IOException {
    Client client = client(timeout);
    return new HttpSubject(new WebServer(false, false), uri -> get(client, uri), client) {
      @Override
      public String target() {
        return "tcp:127.0.0.1:" + server.port();
      }

      @Override
      public String callBeside() throws Exception {
        try (TcpSuite.Client other = client(timeout)) {
          return TcpSuite.get(other, server.uri("/"));
        }
      }
    };
  }

  /** These clients have no TLS, and no pool that checks an idle connection. */
  @Override
  default boolean covers(Scenario scenario) {
    return !scenario.tls()
        && scenario.connection() != Connection.IDLE
        && scenario.trouble() != Trouble.STATUS;
  }

  /** What a call on an open connection throws under an error, or null if as in a real outage. */
  default Class<?> errorOnceConnected(Trouble trouble) {
    return SocketException.class;
  }

  @Override
  default Observation expected(Scenario scenario, Observation real) {
    Class<?> error = errorOnceConnected(scenario.trouble());
    return scenario.trouble().real() == Trouble.DOWN
            && scenario.connection() == Connection.WARM
            && error != null
        ? real.withOutcome(error.getName())
        : real;
  }
}
