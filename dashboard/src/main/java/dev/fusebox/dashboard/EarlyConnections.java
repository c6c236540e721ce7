package dev.fusebox.dashboard;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.remote.Ping;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Accepts connections while the server loads, which can take seconds on a busy machine. It answers
 * each {@link Ping}, so that a fleet does not take this JVM for a frozen one, and keeps the other
 * connections for the server. It uses nothing that has yet to load.
 */
final class EarlyConnections {
  private static final int MAX_KEPT = 64;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final byte[] PING = Ping.REQUEST.getBytes(US_ASCII);
  private static final byte[] STARTING =
      "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\n\r\n"
          .getBytes(US_ASCII);
  private static final int PING_BYTES = 4096;

  private final ServerSocketChannel port;

  /** Each connection, with the first bytes of its request. */
  private final Map<SocketChannel, ByteBuffer> kept = new ConcurrentHashMap<>();

  private final CompletableFuture<@Nullable Void> stopped = new CompletableFuture<>();
  private volatile boolean stopping;

  private EarlyConnections(ServerSocketChannel port) {
    this.port = port;
  }

  static EarlyConnections accept(ServerSocketChannel port) {
    EarlyConnections early = new EarlyConnections(port);
    new DaemonThreads("early-http").newThread(early::run).start();
    return early;
  }

  /** Stops accepting, and gives the server the connections that wait for it. */
  void handOver(Consumer<SocketChannel> server) {
    stopping = true;
    stopped.join();
    kept.keySet().forEach(server);
  }

  /** Stops accepting, and closes the connections, since there will be no server. */
  void abandon() {
    handOver(this::drop);
  }

  /** What has been read of a connection's request, if anything. It is given once. */
  @Nullable ByteBuffer takeBytesRead(Object connection) {
    ByteBuffer read = kept.remove(connection);
    return read == null || read.position() == 0 ? null : read.flip();
  }

  private void run() {
    try {
      while (!stopping) {
        SocketChannel client = kept.size() < MAX_KEPT ? acceptNow() : null;
        if (client != null) {
          kept.put(client, ByteBuffer.allocate(PING.length));
          client.configureBlocking(false);
          client.setOption(StandardSocketOptions.TCP_NODELAY, true);
        } else {
          LockSupport.parkNanos(POLL_NANOS);
        }
        kept.forEach(this::read);
      }
    } catch (IOException e) {
      // Further clients wait in the port's backlog, and the server reports a port that is broken.
    } finally {
      stopped.complete(null);
    }
  }

  /**
   * Jetty makes the port blocking while it starts, and an accept would then hold it up for ever.
   */
  private @Nullable SocketChannel acceptNow() throws IOException {
    synchronized (port.blockingLock()) {
      port.configureBlocking(false);
      return port.accept();
    }
  }

  private void read(SocketChannel client, ByteBuffer start) {
    try {
      if (start.hasRemaining() && client.read(start) < 0) {
        drop(client);
      } else if (ByteBuffer.wrap(PING).equals(start.duplicate().flip())) {
        // Closing with bytes unread would reset the connection, and could lose the answer.
        client.read(ByteBuffer.allocate(PING_BYTES));
        client.write(ByteBuffer.wrap(STARTING));
        drop(client);
      }
    } catch (IOException gone) {
      drop(client);
    }
  }

  private void drop(SocketChannel client) {
    kept.remove(client);
    try {
      client.close();
    } catch (IOException e) {
      // There is nothing more to free.
    }
  }
}
