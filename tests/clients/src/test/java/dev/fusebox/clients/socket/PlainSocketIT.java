package dev.fusebox.clients.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.GuardsSuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.Observation;
import dev.fusebox.clients.Scenario;
import dev.fusebox.clients.Scenario.Connection;
import dev.fusebox.clients.Subject;
import dev.fusebox.clients.Trouble;
import dev.fusebox.clients.WebServer;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.Scratch;
import dev.fusebox.harness.TestCertificate;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Future;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;

/** A client that Fusebox does not know, which is therefore a {@code tcp:} target. */
public class PlainSocketIT implements FidelitySuite, DeadlineSuite, GuardsSuite {
  private static final SocketFactory TLS = TestCertificate.sslContext().getSocketFactory();

  /** Keeps one connection, and makes another after a failure. */
  private static final class HandWritten implements HttpSubject.Client, AutoCloseable {
    private final SocketFactory sockets;
    private final Duration timeout;
    private Socket socket;

    HandWritten(SocketFactory sockets, Duration timeout) {
      this.sockets = sockets;
      this.timeout = timeout;
    }

    @Override
    public String get(URI uri) throws IOException {
      if (socket == null || socket.isClosed()) {
        socket = sockets.createSocket(uri.getHost(), uri.getPort());
        socket.setSoTimeout((int) timeout.toMillis());
      }
      try {
        socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(US_ASCII));
        StringBuilder reply = new StringBuilder();
        while (reply.indexOf("fine") < 0) {
          int next = socket.getInputStream().read();
          if (next < 0) {
            throw new EOFException();
          }
          reply.append((char) next);
        }
        return "fine";
      } catch (IOException e) {
        close();
        throw e;
      }
    }

    @Override
    public void close() throws IOException {
      if (socket != null) {
        socket.close();
      }
    }
  }

  @Override
  public Subject open(boolean tls, Duration timeout) {
    HandWritten client = new HandWritten(tls ? TLS : SocketFactory.getDefault(), timeout);
    return new HttpSubject(new WebServer(tls, false), client, client) {
      @Override
      public String target() {
        return "tcp:127.0.0.1:" + server.port();
      }

      @Override
      public String callBeside() throws IOException {
        try (HandWritten other = new HandWritten(SocketFactory.getDefault(), timeout)) {
          return other.get(server.uri("/"));
        }
      }
    };
  }

  /** Beneath TLS a handshake is a round trip like any other, so faults meet it first. */
  @Override
  public boolean covers(Scenario scenario) {
    boolean handshakes = scenario.tls() && scenario.connection() == Connection.COLD;
    return scenario.trouble().real() == Trouble.DOWN
        || (scenario.trouble() != Trouble.STATUS && !handshakes);
  }

  /** On an open connection the error comes from the write, and not from the read after it. */
  @Override
  public Observation expected(Scenario scenario, Observation real) {
    return scenario.trouble().real() == Trouble.DOWN && scenario.connection() != Connection.COLD
        ? real.withOutcome(SocketException.class.getName())
        : real;
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(Scratch.freePort(), 1, InetAddress.getLoopbackAddress());
  }

  private static Socket connect(ServerSocket server) throws IOException {
    return new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), server.getLocalPort());
  }

  @Override
  public Class<? extends Exception> refusal() {
    return SocketException.class;
  }

  @Override
  public Class<? extends Exception> timeout() {
    return SocketTimeoutException.class;
  }

  @Test
  void aReaderThatTimesOutUnderADelayStillGetsEveryByte() throws Exception {
    try (ServerSocket server = listen();
        Socket client = connect(server);
        Socket peer = server.accept()) {
      peer.getOutputStream().write(0);
      assertThat(client.getInputStream().read()).isZero();

      Agent.under(
          FaultSpec.on("tcp:127.0.0.1:" + server.getLocalPort()).hang(true),
          () -> {
            client.getOutputStream().write(1);
            peer.getOutputStream().write(new byte[] {2, 3, 4});
            client.setSoTimeout(50);
            assertThatThrownBy(() -> client.getInputStream().read(new byte[2]))
                .isInstanceOf(SocketTimeoutException.class);
            assertThat(client.getInputStream().available()).isZero();
            return null;
          });

      client.setSoTimeout(0);
      assertThat(client.getInputStream().read()).isEqualTo(2);
      assertThat(client.getInputStream().readNBytes(2)).containsExactly(3, 4);
      assertThat(Agent.targets("tcp:*:" + client.getLocalPort())).as("the accepted end").isEmpty();
    }
  }

  @Test
  void aTimeoutEndsAWriteThatNobodyReads() throws Exception {
    try (ServerSocket server = listen();
        Socket client = connect(server)) {
      assertThatThrownBy(
              () ->
                  Guarded.call(
                      () -> {
                        while (true) {
                          client.getOutputStream().write(new byte[1 << 20]);
                        }
                      }))
          .isInstanceOf(TimedOutException.class);
    }
  }

  @Test
  void aTimeoutLeavesAloneASocketThatAnotherThreadReads() throws Exception {
    try (ServerSocket server = listen();
        Socket shared = connect(server);
        Socket peer = server.accept()) {
      Thread[] reader = new Thread[1];
      Future<Integer> reply =
          THREADS.submit(
              () -> {
                reader[0] = Thread.currentThread();
                return shared.getInputStream().read();
              });
      Agent.eventually(
          () -> {
            assertThat(reader[0]).isNotNull();
            assertThat(reader[0].getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("implRead"));
          });

      assertThatThrownBy(
              () ->
                  Guarded.call(
                      () -> {
                        assertThatThrownBy(() -> Thread.sleep(60_000))
                            .isInstanceOf(InterruptedException.class);
                        shared.getOutputStream().write(7);
                        return null;
                      }))
          .isInstanceOf(TimedOutException.class);

      peer.getOutputStream().write(peer.getInputStream().read());
      assertThat(reply.get()).isEqualTo(7);
    }
  }
}
