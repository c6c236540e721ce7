import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;

/**
 * For the fleet's measurements: serves an agent's saved answers from many loopback ports, and
 * prints the URLs.
 */
public final class Replay {
  public static void main(String[] args) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    Map<String, byte[]> answers = new HashMap<>();
    for (Path file : Files.newDirectoryStream(Path.of(args[0]), "*.json")) {
      answers.put(file.getFileName().toString(), Files.readAllBytes(file));
    }
    for (int i = Integer.parseInt(args[1]); i > 0; i--) {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext("/api/", exchange -> answer(exchange, answers));
      server.setExecutor(Executors.newCachedThreadPool());
      server.start();
      System.out.println("http://127.0.0.1:" + server.getAddress().getPort());
    }
  }

  private static void answer(HttpExchange exchange, Map<String, byte[]> answers)
      throws IOException {
    String name = exchange.getRequestURI().getPath().substring("/api/".length()).replace('/', '-');
    boolean aboutOne = String.valueOf(exchange.getRequestURI().getQuery()).contains("#");
    byte[] body = answers.get(name + (aboutOne ? "-one.json" : ".json"));
    try (exchange) {
      if (body == null || exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(body == null ? 404 : 200, -1);
        return;
      }
      exchange.sendResponseHeaders(200, body.length);
      // In pieces, or the server would copy the whole answer into a buffer for each connection.
      for (int at = 0; at < body.length; at += 65_536) {
        exchange.getResponseBody().write(body, at, Math.min(65_536, body.length - at));
      }
    }
  }
}
