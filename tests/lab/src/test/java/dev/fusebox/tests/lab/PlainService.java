package dev.fusebox.tests.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.github.resilience4j.ratelimiter.RequestNotPermitted;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;

/**
 * A service with no Fusebox annotations. {@code /GUARD/NAME} calls a dependency of its own behind
 * {@code resilience}, {@code sentinel} or no guard. The name chooses the guard's settings, and any
 * flaw of the code in it or around it.
 */
public final class PlainService {
  private final Map<String, Callable<String>> endpoints = new ConcurrentHashMap<>();
  private final Map<String, Integer> requests = new ConcurrentHashMap<>();
  private final String downstream;

  private PlainService(String downstream) {
    this.downstream = downstream;
  }

  public static void main(String[] args) throws IOException {
    PlainService service = new PlainService(serve(exchange -> reply(exchange, 200, "ok")));
    System.out.println("listens on " + serve(service::handle));
  }

  private void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    try {
      if (gatewayRefuses(path)) {
        reply(exchange, 429, "");
      } else {
        reply(exchange, 200, endpoints.computeIfAbsent(path, this::endpoint).call());
      }
    } catch (RequestNotPermitted | BlockException refused) {
      FlawedCode.pause(path.endsWith("/refusesslowly") ? 400 : 0);
      reply(exchange, path.endsWith("/refusesaserror") ? 500 : 429, "");
    } catch (Exception e) {
      if (path.startsWith("/client/")) {
        // The server answers a refusal of the dependency's guards.
        throw e instanceof IOException io ? io : new IOException(e);
      }
      reply(exchange, 500, "");
    }
  }

  /** A gateway's own limit: every fifth request, or all beyond 25 in each second. */
  private boolean gatewayRefuses(String path) {
    if (path.endsWith("/behindawindow")) {
      return requests.merge(path + System.currentTimeMillis() / 1000, 1, Integer::sum) > 25;
    }
    return path.endsWith("/behindagateway") && requests.merge(path, 1, Integer::sum) % 5 == 0;
  }

  private Callable<String> endpoint(String path) {
    String[] parts = path.split("/", -1);
    FlawedCode code = new FlawedCode(parts[2], downstream + "/behind" + path);
    return switch (parts[1]) {
      case "resilience" -> code.withFallback(LibraryGuards.resilience4j(parts[2], code));
      case "sentinel" -> code.withFallback(LibraryGuards.sentinel(parts[2], code));
      default -> code;
    };
  }

  static String serve(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 500);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/", handler);
    server.start();
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  static void reply(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.isEmpty() ? -1 : body.length());
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}
