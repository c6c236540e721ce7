package dev.fusebox.bench.overload;

import com.netflix.concurrency.limits.Limiter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/**
 * A route of the JDK's server that burns CPU time, with a thread for each request. Its workers are
 * the machine's cores, which {@code taskset} takes away. The client runs on the same cores.
 */
final class ComputingRoute implements Service {
  /** Fusebox's limit. The route has no annotation. */
  static final String CONFIG =
      "targets: {'route:GET /*': {bulkhead: {value: " + Algorithm.CEILING + ", adaptive: true}}}";

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final long callNanos;
  private final String url;
  private int cores;

  ComputingRoute(Scenario scenario, Algorithm algorithm) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("http.maxConnections", "100");
    callNanos = scenario.callNanos;
    cores = scenario.workers;
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1_000);
    route(server, "/work", algorithm, callNanos);
    route(server, "/warm", algorithm, 0);
    server.setExecutor(threads);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private static void route(HttpServer server, String path, Algorithm algorithm, long nanos) {
    if (algorithm == Algorithm.FUSEBOX) {
      server.createContext(path, exchange -> compute(exchange, nanos));
      return;
    }
    Limiter<Boolean> limiter = algorithm.netflix(false);
    server.createContext(
        path,
        exchange -> {
          Optional<Limiter.Listener> permit = limiter.acquire(false);
          if (permit.isEmpty()) {
            answer(exchange, 503);
            return;
          }
          try {
            compute(exchange, nanos);
          } finally {
            permit.get().onSuccess();
          }
        });
  }

  private static void compute(HttpExchange exchange, long nanos) throws IOException {
    long end = THREADS.getCurrentThreadCpuTime() + nanos;
    while (THREADS.getCurrentThreadCpuTime() < end) {}
    answer(exchange, 200);
  }

  private static void answer(HttpExchange exchange, int status) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, -1);
    }
  }

  @Override
  public CompletableFuture<?> call(boolean critical) {
    return CompletableFuture.runAsync(() -> get("/work"), threads);
  }

  @Override
  public CompletableFuture<?> warmUp() {
    return CompletableFuture.runAsync(() -> get("/warm"), threads);
  }

  private void get(String path) {
    try {
      HttpURLConnection request =
          (HttpURLConnection) URI.create(url + path).toURL().openConnection();
      boolean served = request.getResponseCode() == 200;
      try (var body = served ? request.getInputStream() : request.getErrorStream()) {
        if (body != null) {
          body.readAllBytes();
        }
      }
      if (!served) {
        throw new RejectedExecutionException();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void setWorkers(int workers) throws IOException, InterruptedException {
    if (workers == cores) {
      return;
    }
    cores = workers;
    String pid = Long.toString(ProcessHandle.current().pid());
    // It fails if a thread ends while it goes through them.
    for (int tries = 0; tries < 5; tries++) {
      Process taskset =
          new ProcessBuilder("taskset", "-a", "-p", "-c", "0-" + (workers - 1), pid)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      if (taskset.waitFor() == 0) {
        return;
      }
    }
    throw new IOException("taskset could not keep this JVM to " + workers + " cores");
  }

  @Override
  public double meanCallNanos() {
    return (double) callNanos;
  }

  @Override
  public double idleP99Nanos() {
    return (double) callNanos;
  }
}
