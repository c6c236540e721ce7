import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Cost;
import dev.fusebox.Fallback;
import dev.fusebox.Fusebox;
import dev.fusebox.Key;
import dev.fusebox.Priority;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.Switchable;
import dev.fusebox.Timeout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/** Answers /NAME/ARGUMENT with the result of the guarded method of that name. */
public class Ledger {
  private static int attempts;

  @RateLimited(value = "2/100d", shared = true, name = "bucket")
  static String bucket() {
    return "admitted";
  }

  @RateLimited(
      value = "2/100d",
      shared = true,
      per = "user",
      algorithm = RateLimited.Algorithm.SLIDING_WINDOW)
  static String sliding(@Key("user") String user) {
    return "admitted";
  }

  @RateLimited(value = "5/100d", shared = true, algorithm = RateLimited.Algorithm.FIXED_WINDOW)
  static String fixed(@Cost int cost) {
    return "admitted";
  }

  @CircuitBreaker(window = "4", minCalls = 4, openFor = "1s", probes = 1)
  @Fallback("unknown")
  static String balance() {
    return "42";
  }

  private static String unknown(Throwable cause) {
    return "unknown";
  }

  @Retry(attempts = 3, backoff = "1ms")
  static String flaky() throws IOException {
    if (++attempts % 3 != 0) {
      throw new IOException("not yet");
    }
    return "attempt " + attempts;
  }

  @Timeout("50ms")
  @Bulkhead(2)
  static String slow() throws InterruptedException {
    Thread.sleep(60_000);
    return "late";
  }

  @Fallback(lastGood = "1h", sameForAll = true)
  static String rate() {
    return "1.25";
  }

  @Switchable("extras")
  @Priority(Priority.Level.LOW)
  static CompletableFuture<String> extra() {
    return CompletableFuture.completedFuture("extra");
  }

  static String mail(String recipient) {
    return "sent";
  }

  private static String call(String name, String argument) throws Exception {
    return switch (name) {
      case "bucket" -> bucket();
      case "sliding" -> sliding(argument);
      case "fixed" -> fixed(Integer.parseInt(argument));
      case "balance" -> balance() + (Fusebox.isDegraded() ? ", degraded" : "");
      case "flaky" -> flaky();
      case "slow" -> slow();
      case "rate" -> rate();
      case "extra" -> extra().get();
      case "mail" -> mail(argument);
      default -> "nothing";
    };
  }

  private static void answer(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getPath().split("/");
    String text;
    try {
      text = call(path[1], path[path.length - 1]);
    } catch (Exception e) {
      text =
          (e.getCause() instanceof RuntimeException cause ? cause : e).getClass().getSimpleName();
    }
    exchange.sendResponseHeaders(200, text.length());
    exchange.getResponseBody().write(text.getBytes(UTF_8));
    exchange.close();
  }

  public static void main(String[] args) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/", Ledger::answer);
    server.start();
    System.out.println("Listening on http://127.0.0.1:" + server.getAddress().getPort());
  }
}
