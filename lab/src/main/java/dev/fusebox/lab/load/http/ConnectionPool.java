package dev.fusebox.lab.load.http;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.SelectableChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.io.ClientConnectionFactory;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.CyclicTimeouts;
import org.eclipse.jetty.io.Transport;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.SocketAddressResolver;

/**
 * The connections to one server, and the exchanges that wait for one. A connection is opened
 * whenever none is free. Taking and returning one costs the same however many there are, so a
 * server that has stalled once does not slow the generator from then on.
 *
 * <p>Its lock is never held during I/O, nor while a listener runs.
 */
final class ConnectionPool extends CyclicTimeouts<Exchange> {
  private static final int MAX_CONNECTIONS = 2_000;

  /** Reports a lack of file descriptors as the JDK does a lack of ports: as the client's own. */
  private static final Transport TCP =
      new Transport.Wrapper(Transport.TCP_IP) {
        @Override
        public SelectableChannel newSelectableChannel() throws IOException {
          try {
            return super.newSelectableChannel();
          } catch (IOException e) {
            BindException noSocket = new BindException("no socket could be opened");
            noSocket.initCause(e);
            throw noSocket;
          }
        }
      };

  private static final int MAX_WAITING = 200_000;

  private final Request.Origin origin;
  private final WatchedConnector connector;
  private final SocketAddressResolver resolver;
  private final Set<Connection> open = new HashSet<>();
  private final Deque<Connection> idle = new ArrayDeque<>();
  private final Deque<Exchange> waiting = new ArrayDeque<>();
  private int connecting;
  private boolean closed;

  ConnectionPool(
      Request.Origin origin, WatchedConnector connector, SocketAddressResolver resolver) {
    super(connector.getScheduler());
    this.origin = origin;
    this.connector = connector;
    this.resolver = resolver;
  }

  void send(Exchange exchange) {
    Connection connection;
    boolean queued;
    synchronized (this) {
      connection = idle.pollFirst();
      queued = connection == null && !closed && waiting.size() < MAX_WAITING;
      if (connection != null) {
        assign(exchange, connection);
      } else if (queued) {
        waiting.add(exchange);
      }
    }
    if (connection != null) {
      schedule(exchange);
      connection.send(exchange);
    } else if (queued) {
      schedule(exchange);
      connectIfNeeded();
    } else {
      exchange.fail(new RejectedExecutionException());
    }
  }

  synchronized long longestWait(long now) {
    Exchange oldest = waiting.peek();
    return oldest == null ? 0 : now - oldest.start;
  }

  private static void assign(Exchange exchange, Connection connection) {
    exchange.connection = connection;
    connection.exchange = exchange;
  }

  void opened(Connection connection) {
    synchronized (this) {
      connecting--;
      open.add(connection);
    }
    release(connection);
    connectIfNeeded();
  }

  /** Gives a connection that has nothing to do to the exchange that has waited longest. */
  void release(Connection connection) {
    Exchange next;
    synchronized (this) {
      if (!open.contains(connection)) {
        return;
      }
      next = waiting.poll();
      if (next == null) {
        connection.exchange = null;
        idle.addFirst(connection);
        return;
      }
      assign(next, connection);
    }
    connection.send(next);
  }

  /** Once this returns, the connection gets no other exchange. */
  void remove(Connection connection) {
    synchronized (this) {
      if (open.remove(connection) && connection.exchange == null) {
        idle.removeLastOccurrence(connection);
      }
    }
    connectIfNeeded();
  }

  private void connectIfNeeded() {
    while (claimConnect()) {
      resolve();
    }
  }

  /** More connections would only add to the work of a client that is behind, so it opens few. */
  private synchronized boolean claimConnect() {
    boolean needed =
        connecting < waiting.size()
            && open.size() + connecting < MAX_CONNECTIONS
            && (connecting == 0 || !connector.isBehind());
    connecting += needed ? 1 : 0;
    return needed;
  }

  private void resolve() {
    try {
      resolver.resolve(
          origin.host(),
          origin.port(),
          Map.of(),
          Promise.from(addresses -> connect(addresses, 0), this::connectFailed));
    } catch (RejectedExecutionException stopping) {
      // Closing fails the exchanges that wait.
    }
  }

  /** Tries each of the host's addresses in turn. */
  private void connect(List<InetSocketAddress> addresses, int index) {
    ClientConnectionFactory plain = (endPoint, unused) -> new Connection(endPoint, connector, this);
    Map<String, Object> context = new HashMap<>();
    context.put(Transport.CONTEXT_KEY, TCP);
    context.put(
        ClientConnectionFactory.CONTEXT_KEY,
        origin.secure()
            ? connector.newSslClientConnectionFactory(connector.getSslContextFactory(), plain)
            : plain);
    context.put(
        ClientConnector.CONNECTION_PROMISE_CONTEXT_KEY,
        Promise.from(
            opened -> {},
            cause -> {
              if (index + 1 < addresses.size()) {
                connect(addresses, index + 1);
              } else {
                connectFailed(cause);
              }
            }));
    connector.connect(addresses.get(index), context);
  }

  private void connectFailed(Throwable cause) {
    Exchange oldest;
    synchronized (this) {
      connecting--;
      oldest = waiting.poll();
    }
    if (oldest != null) {
      oldest.fail(cause);
    }
    connectIfNeeded();
  }

  @Override
  protected synchronized Iterator<Exchange> iterator() {
    List<Exchange> all = new ArrayList<>(waiting);
    for (Connection connection : open) {
      Exchange exchange = connection.exchange;
      if (exchange != null) {
        all.add(exchange);
      }
    }
    return all.iterator();
  }

  @Override
  protected boolean onExpired(Exchange exchange) {
    abort(exchange, new TimeoutException());
    return false;
  }

  private void abort(Exchange exchange, Throwable cause) {
    Connection connection;
    synchronized (this) {
      connection = exchange.connection;
      if (connection == null) {
        waiting.removeFirstOccurrence(exchange);
      } else if (exchange.equals(connection.exchange)) {
        open.remove(connection);
      } else {
        // It has just ended, and its connection serves another.
        return;
      }
    }
    exchange.fail(cause);
    if (connection != null) {
      connection.abort(cause);
    }
  }

  /** Fails every exchange that is on its way, and any that comes later. */
  void close() {
    synchronized (this) {
      closed = true;
      idle.clear();
    }
    iterator().forEachRemaining(exchange -> abort(exchange, new AsynchronousCloseException()));
    destroy();
  }
}
