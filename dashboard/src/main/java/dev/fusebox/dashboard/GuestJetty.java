package dev.fusebox.dashboard;

import dev.fusebox.control.DaemonThreads;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.ShutdownService;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/** Sets Jetty up to take little from the application: threads, memory and file descriptors. */
final class GuestJetty {
  private static final int MAX_THREADS = 16;
  private static final int MIN_THREADS = 2;
  private static final int MAX_CONNECTIONS = 256;
  private static final int IDLE_MILLIS = 30_000;
  private static final int STOP_MILLIS = 2_000;
  private static final int POOLED_BYTES = 512 * 1024;

  private GuestJetty() {}

  static void configure(JavalinConfig config, ServerSocketChannel channel, EarlyConnections early) {
    // Jetty's own queue asks the platform's MBean server about the VM, which starts JMX and
    // logging.
    QueuedThreadPool threads =
        new QueuedThreadPool(
            MAX_THREADS,
            MIN_THREADS,
            IDLE_MILLIS,
            0,
            new LinkedBlockingQueue<>(),
            null,
            new DaemonThreads("http"));
    threads.setStopTimeout(STOP_MILLIS);
    Server server =
        new Server(
            threads,
            new ScheduledExecutorScheduler(
                "fusebox-http-timer", true, GuestJetty.class.getClassLoader()),
            new ArrayByteBufferPool(0, -1, -1, -1, POOLED_BYTES, POOLED_BYTES)) {
          /** Jetty would listen on the STOP.PORT that is meant for the application's own Jetty. */
          @Override
          public boolean addBean(Object bean) {
            return !(bean instanceof ShutdownService) && super.addBean(bean);
          }
        };
    server.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, server));
    server.setErrorHandler(Problem::answerForJetty);
    config.unsafe.jettyInternal.server = server;
    config.jetty.addConnector((unused, http) -> connector(server, http, channel, early));
  }

  /** Has a server that has started answer the connections that came before it. */
  static void takeOver(Javalin started, EarlyConnections early) {
    ServerConnector connector = (ServerConnector) started.jettyServer().server().getConnectors()[0];
    early.handOver(connector.getSelectorManager()::accept);
  }

  private static ServerConnector connector(
      Server server, HttpConfiguration http, ServerSocketChannel channel, EarlyConnections early) {
    http.setSendServerVersion(false);
    // Direct buffers would count against the application's own limit.
    http.setUseInputDirectByteBuffers(false);
    http.setUseOutputDirectByteBuffers(false);
    HttpConnectionFactory connections =
        new HttpConnectionFactory(http) {
          @Override
          public Connection newConnection(Connector connector, EndPoint client) {
            Connection connection = super.newConnection(connector, client);
            ByteBuffer read = early.takeBytesRead(client.getTransport());
            if (read != null) {
              ((Connection.UpgradeTo) connection).onUpgradeTo(read);
            }
            return connection;
          }
        };
    // The one selector accepts too, which saves a thread.
    ServerConnector connector = new ServerConnector(server, 0, 1, connections);
    connector.setIdleTimeout(IDLE_MILLIS);
    connector.addEventListener(new SlowClients(connector));
    try {
      connector.open(channel);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return connector;
  }
}
