package dev.fusebox.tests.foreign;

import com.sun.net.httpserver.HttpServer;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;

/**
 * The application under test. It serves {@code /run/NAME} by running that scenario, and is its own
 * dependency at {@code /dep/NAME}.
 */
public final class Service {
  private static final List<WeakReference<?>> WATCHED = new ArrayList<>();
  private static int port;

  private Service() {}

  public static void main(String[] args) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    port = server.getAddress().getPort();
    server.createContext(
        "/",
        exchange -> {
          String[] path = exchange.getRequestURI().getPath().split("/", -1);
          if (path[1].equals("run")) {
            run(path[2]);
          }
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    Puppet.serve(Service.class);
    System.exit(0);
  }

  /**
   * Calls a method of {@code Resilience4jCalls} or {@code SentinelCalls}, as {@code Class.method}.
   */
  static Object run(String scenario) {
    String[] names = scenario.split("\\.", -1);
    try {
      return Class.forName(Service.class.getPackageName() + "." + names[0] + "Calls")
          .getDeclaredMethod(names[1])
          .invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(String.valueOf(e.getCause()), e);
    }
  }

  /** Runs a scenario for a request that has the header {@code X-Tester}. */
  static int request(String scenario, String tester) {
    return get("/run/" + scenario, tester);
  }

  static int dependency(String name) {
    return get("/dep/" + name, "");
  }

  private static int get(String path, String tester) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection)
              URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
      connection.setRequestProperty("X-Tester", tester);
      return connection.getResponseCode();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The simple name of what each of so many calls threw, or {@code ok}. */
  static List<String> times(int count, Callable<?> call) {
    List<String> results = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      try {
        call.call();
        results.add("ok");
      } catch (Exception e) {
        results.add(
            (e instanceof ExecutionException ? e.getCause() : e).getClass().getSimpleName());
      }
    }
    return results;
  }

  static void watch(Object object) {
    WATCHED.add(new WeakReference<>(object));
  }

  static void watchAgent() {
    Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getClass)
        .filter(type -> type.getName().startsWith("dev.fusebox."))
        .limit(1)
        .forEach(type -> watch(type.getClassLoader()));
  }

  /** Java 17 remembers the last record class to link equals, and so its loader. */
  static boolean linkAnotherRecord() {
    record Another(int value) {}
    return new Another(1).equals(new Another(2));
  }

  /** Whether each watched object is still there. */
  static List<Boolean> alive() {
    System.gc();
    return WATCHED.stream().map(watched -> !watched.refersTo(null)).toList();
  }
}
