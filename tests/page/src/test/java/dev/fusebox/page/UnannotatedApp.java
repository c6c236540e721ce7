package dev.fusebox.page;

import com.sun.net.httpserver.HttpServer;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;

/** A service that knows nothing of Fusebox. Each route calls the dependency of the same name. */
public final class UnannotatedApp {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private UnannotatedApp() {}

  public static void main(String[] args) throws IOException {
    CircuitBreaker breaker =
        CircuitBreaker.of(
            "points",
            CircuitBreakerConfig.custom()
                .slidingWindowSize(4)
                .waitDurationInOpenState(Duration.ofHours(1))
                .build());
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    serve(server, "pets", () -> fetch("pets", 12));
    serve(server, "points", () -> breaker.executeCallable(() -> fetch("points", 1)));
    serve(server, "stock", () -> fetch("stock", 1));
    serve(server, "mail", () -> fetch("mail", 1));
    server.start();
    System.out.println("listens on " + server.getAddress().getPort());
  }

  private static void serve(HttpServer server, String route, Callable<Integer> work) {
    server.createContext(
        "/" + route,
        exchange -> {
          int status;
          try {
            status = work.call();
          } catch (Exception e) {
            status = 500;
          }
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
  }

  private static int fetch(String dependency, int times) throws IOException, InterruptedException {
    URI uri = URI.create("http://127.0.0.1:" + Integer.getInteger(dependency) + "/" + dependency);
    int status = 0;
    for (int i = 0; i < times; i++) {
      status =
          HTTP.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding())
              .statusCode();
    }
    return status;
  }
}
