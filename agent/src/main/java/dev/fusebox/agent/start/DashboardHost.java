package dev.fusebox.agent.start;

import dev.fusebox.cli.options.DashboardPort;
import dev.fusebox.cli.options.Options;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.core.AgentThread;
import dev.fusebox.core.Log;
import dev.fusebox.dashboard.Dashboard;
import dev.fusebox.dashboard.DashboardOptions;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs the dashboard on a thread of its own, where it can neither delay nor stop the application.
 *
 * <p>The port listens at once, but the server behind it takes half a second of processor time to
 * load. So it loads at the first connection, or once the application has had time to start: not
 * later, since it must answer quickly when the JVM is overloaded.
 */
final class DashboardHost implements Runnable {
  private static final Duration APPLICATION_START = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(50);

  private final Instance instance;
  private final Options options;
  private final Duration grace;
  private final Thread preloading;

  // Loading CompletableFuture would make the common pool before the application can configure it.
  private final CountDownLatch listening = new CountDownLatch(1);
  private final CountDownLatch closing = new CountDownLatch(1);
  private volatile @Nullable DashboardPort bound;

  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final Thread thread = new AgentThread("dashboard", this);

  private DashboardHost(Instance instance, Options options, Duration grace, Thread preloading) {
    this.preloading = preloading;
    this.instance = instance;
    this.options = options;
    this.grace = grace;
  }

  /** Starts once the preloading has ended, so as not to compete with it. */
  static DashboardHost start(
      Instance instance, Options options, boolean attached, Thread preloading) {
    DashboardHost host =
        new DashboardHost(
            instance, options, attached ? Duration.ZERO : APPLICATION_START, preloading);
    host.thread.start();
    return host;
  }

  /** The page's address with the token, or null if the port could not be bound. */
  @Nullable String awaitLink() {
    awaitUninterruptibly(listening);
    DashboardPort port = bound;
    return port == null ? null : port.link();
  }

  /** What has gone wrong so far. */
  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Returns once the server has stopped, the port is free and the instance file is gone. */
  void close() {
    closing.countDown();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void run() {
    try {
      preloading.join();
      serve(DashboardPort.open(options));
    } catch (IOException e) {
      warn("There is no dashboard, but the guards work: " + e.getMessage());
    } catch (InterruptedException | RuntimeException | LinkageError e) {
      warn("There is no dashboard, but the guards work: " + e);
    } finally {
      listening.countDown();
    }
  }

  private void serve(DashboardPort port) throws IOException {
    try (ServerSocketChannel channel = port.channel();
        Announcement announcement = new Announcement(options.home())) {
      announcement.make(port).ifPresent(this::warn);
      bound = port;
      listening.countDown();
      if (awaitNeed(channel)) {
        // Jackson loads on another processor while Jetty loads on this one.
        new AgentThread("warm-up", () -> Json.write(instance.targets())).start();
      }
      if (closing.getCount() > 0) {
        try (Dashboard unused =
            Dashboard.start(
                instance, new DashboardOptions(channel, port.token(), options.readToken()))) {
          awaitUninterruptibly(closing);
        }
      }
    }
  }

  /**
   * Waits until the server should load, and tells whether a client waits for it. It polls, because
   * a JVM that exits waits 300 ms for any thread that blocks in native code.
   */
  private boolean awaitNeed(ServerSocketChannel channel) throws IOException {
    long start = System.nanoTime();
    boolean called;
    try (Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      while (selector.selectNow() == 0
          && closing.getCount() > 0
          && System.nanoTime() - start < grace.toNanos()) {
        LockSupport.parkNanos(POLL.toNanos());
      }
      called = !selector.selectedKeys().isEmpty();
    }
    channel.configureBlocking(true);
    return called;
  }

  private static void awaitUninterruptibly(CountDownLatch latch) {
    boolean interrupted = false;
    while (latch.getCount() > 0) {
      try {
        latch.await();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void warn(String message) {
    warnings.add(message);
    Log.warn(message);
  }
}
