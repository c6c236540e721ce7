package dev.fusebox.lab.load.http;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.util.SocketAddressResolver;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/**
 * Sends requests without blocking. One request is one exchange: it follows no redirect, keeps no
 * cookie, answers no challenge, and asks for no compression.
 */
public final class Client implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);

  private final WatchedConnector connector = new WatchedConnector();
  private final SocketAddressResolver resolver;
  private final Map<Request.Origin, ConnectionPool> pools = new ConcurrentHashMap<>();

  /** Starts its threads. */
  public Client() {
    int selectors = Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));
    var threads = new QueuedThreadPool(selectors + 4, selectors + 1);
    threads.setName("fusebox-load");
    threads.setDaemon(true);
    threads.setReservedThreads(0);
    var timer = new ScheduledExecutorScheduler("fusebox-load-timer", true);
    connector.setSelectors(selectors);
    connector.setExecutor(threads);
    connector.setScheduler(timer);
    connector.setConnectTimeout(CONNECT_TIMEOUT);
    connector.setIdleTimeout(Duration.ZERO); // Each exchange has its own timeout.
    resolver = new SocketAddressResolver.Async(threads, timer, CONNECT_TIMEOUT.toMillis());
    LifeCycle.start(connector);
  }

  public void send(Exchange exchange) {
    pools
        .computeIfAbsent(
            exchange.request.origin, origin -> new ConnectionPool(origin, connector, resolver))
        .send(exchange);
  }

  /** How much of a request's latency would be the client's own doing, if it were sent now. */
  public long lag(long now) {
    long waitNanos = 0;
    for (ConnectionPool pool : pools.values()) {
      waitNanos = Math.max(waitNanos, pool.longestWait(now));
    }
    return connector.lag(now, waitNanos);
  }

  /** Fails the exchanges that are on their way, and ends the threads. */
  @Override
  public void close() {
    pools.values().forEach(ConnectionPool::close);
    LifeCycle.stop(connector);
  }
}
