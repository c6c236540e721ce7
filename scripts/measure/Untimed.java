import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.Executors;

/**
 * Prints its URL, and answers every path. Given a dependency's URL, it first makes three calls
 * there with no timeout, which is the slowest kind of service to audit.
 */
public class Untimed {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public static void main(String[] args) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/", exchange -> answer(exchange, args.length == 0 || call(args[0])));
    server.start();
    System.out.println("http://127.0.0.1:" + server.getAddress().getPort());
  }

  private static boolean call(String dependency) {
    try {
      for (String path : List.of("/stock", "/prices", "/ratings")) {
        var request = HttpRequest.newBuilder(URI.create(dependency + path)).build();
        if (CLIENT.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() != 200) {
          return false;
        }
      }
      return true;
    } catch (IOException | InterruptedException e) {
      return false;
    }
  }

  private static void answer(HttpExchange exchange, boolean ok) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(ok ? 200 : 502, -1);
    }
  }
}
