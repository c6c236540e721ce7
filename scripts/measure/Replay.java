import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * For fleet-merge: serves an agent's saved answers from many loopback ports, and prints the URLs.
 */
public final class Replay {
  public static void main(String[] args) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    for (int i = Integer.parseInt(args[1]); i > 0; i--) {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      for (String answer : List.of("status", "targets", "histograms")) {
        byte[] body = Files.readAllBytes(Path.of(args[0], answer));
        server.createContext(
            "/api/" + answer,
            exchange -> {
              try (exchange) {
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
              }
            });
      }
      server.start();
      System.out.println("http://127.0.0.1:" + server.getAddress().getPort());
    }
  }
}
