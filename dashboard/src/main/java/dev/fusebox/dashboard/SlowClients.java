package dev.fusebox.dashboard;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Keeps slow and stalled clients from locking others out. While a request waits for a thread, or no
 * more connections are accepted, it closes each connection on which the server has been waiting for
 * its client since the last look. An idle timeout would miss a client that trickles its bytes, and
 * would end streams between their frames.
 */
final class SlowClients implements Connection.Listener {
  private static final long LOOK_MILLIS = 250;

  private final ServerConnector connector;
  private final QueuedThreadPool threads;
  private final AtomicBoolean watching = new AtomicBoolean();

  /** The connections that were waited for at the last look, and how many requests each had sent. */
  private Map<EndPoint, Long> awaited = Map.of();

  SlowClients(ServerConnector connector) {
    this.connector = connector;
    this.threads = (QueuedThreadPool) connector.getServer().getThreadPool();
  }

  @Override
  public void onOpened(Connection connection) {
    watch();
  }

  /** A few connections cannot crowd anyone out, so they cost no timer. */
  private void watch() {
    if (connector.getConnectedEndPoints().size() >= threads.getMaxThreads() / 2
        && watching.compareAndSet(false, true)) {
      connector.getScheduler().schedule(this::look, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void look() {
    boolean outOfThreads = threads.getQueueSize() > 0;
    boolean outOfConnections = !connector.isAccepting();
    Map<EndPoint, Long> now = new HashMap<>();
    for (EndPoint client : connector.getConnectedEndPoints()) {
      if ((outOfThreads || outOfConnections) && isAwaited(client, outOfConnections)) {
        Long requests = client.getConnection().getMessagesIn();
        if (requests.equals(awaited.get(client))) {
          client.close();
        } else {
          now.put(client, requests);
        }
      }
    }
    awaited = now;
    watching.set(false);
    watch();
  }

  /** Between requests a connection holds no thread, so it counts only if connections are short. */
  private static boolean isAwaited(EndPoint client, boolean betweenRequestsToo) {
    if (!(client instanceof SocketChannelEndPoint socket)) {
      return false;
    }
    Connection http = socket.getConnection();
    boolean reading =
        socket.isFillInterested()
            && (betweenRequestsToo || http.getMessagesIn() > http.getMessagesOut());
    return socket.getWriteFlusher().isPending() || (reading && !hasUnreadBytes(socket));
  }

  /** If so, it is the client that waits, for a thread. */
  private static boolean hasUnreadBytes(SocketChannelEndPoint client) {
    try {
      return client.getChannel().socket().getInputStream().available() > 0;
    } catch (IOException closed) {
      return false;
    }
  }
}
