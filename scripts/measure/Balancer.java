import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** For zone-loss: takes each path round the servers in turn, and drops a server that fails. */
final class Balancer implements AutoCloseable {
  private final List<String> servers;
  private final Map<String, AtomicInteger> turns = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicInteger mostWaiting = new AtomicInteger();
  private final HttpServer front;

  /** {@code onRequest} is told the number of each request as it arrives. */
  Balancer(List<String> urls, IntConsumer onRequest) throws IOException {
    servers = new CopyOnWriteArrayList<>(urls);
    AtomicInteger requests = new AtomicInteger();
    front = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
    front.setExecutor(threads);
    front.createContext(
        "/",
        exchange -> {
          onRequest.accept(requests.incrementAndGet());
          mostWaiting.accumulateAndGet(waiting.incrementAndGet(), Math::max);
          forward(exchange);
          waiting.decrementAndGet();
        });
    front.start();
  }

  String url() {
    return "http://127.0.0.1:" + front.getAddress().getPort();
  }

  /** The most requests that were ever unanswered at once. */
  int mostWaiting() {
    return mostWaiting.get();
  }

  private void forward(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getRawPath();
    int status = 502;
    for (List<String> up = List.copyOf(servers); !up.isEmpty(); up = List.copyOf(servers)) {
      int turn = turns.computeIfAbsent(path, unused -> new AtomicInteger()).getAndIncrement();
      String server = up.get(turn % up.size());
      try {
        status = get(server + path);
        break;
      } catch (IOException e) {
        servers.remove(server);
      }
    }
    exchange.sendResponseHeaders(status, -1);
    exchange.close();
  }

  private static int get(String url) throws IOException {
    HttpURLConnection call = (HttpURLConnection) URI.create(url).toURL().openConnection();
    int status = call.getResponseCode();
    try (InputStream body = status < 400 ? call.getInputStream() : call.getErrorStream()) {
      if (body != null) {
        body.readAllBytes();
      }
    }
    return status;
  }

  @Override
  public void close() {
    front.stop(0);
    threads.shutdownNow();
  }
}
