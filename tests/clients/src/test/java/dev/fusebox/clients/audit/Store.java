package dev.fusebox.clients.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A service with planted bugs, each beside a sound twin. Its arguments are the addresses of a
 * dependency, over HTTP and over TLS.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Some calls are meant to be forgotten.
public final class Store {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final ExecutorService THREADS = Executors.newCachedThreadPool();
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final String DATABASE = "jdbc:h2:mem:store;DB_CLOSE_DELAY=-1";

  private static HttpServer server;
  private static String dependency;

  private Store() {}

  /** Ends a request with a status and a text. */
  private static final class Answer extends Exception {
    private static final long serialVersionUID = 1;
    final int status;

    Answer(int status, String text) {
      super(text);
      this.status = status;
    }
  }

  public static void main(String[] args) throws Exception {
    dependency = args[0];
    sql("create table orders (id int)", "create table lines (id int)");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(THREADS);
    addReads();
    addRetries();
    addWrites();
    Map<String, Posts.Post> posts = Posts.all();
    posts.forEach((client, post) -> addPosts(client, post, dependency));
    addPosts("tls", posts.get("connection"), args[1]);
    posts.forEach(
        (client, post) ->
            route("/via/" + client, () -> ok(post.send(url() + "/crash", "X-Any", "1", "{}"))));
    server.start();
    Puppet.serve(Store.class);
  }

  static String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private static void addReads() {
    route("/plain", () -> get("/a") + " at " + Instant.now() + " " + UUID.randomUUID());
    route("/fixable", () -> get("/only-here"));
    route("/timed", () -> send("GET", "/a", Duration.ofMillis(700)));
    route("/head-timed", () -> send("GET", "/body", Duration.ofMillis(700)));
    route("/body-timed", () -> getWithin("/body", Duration.ofMillis(700)));
    route("/fixable-drip", () -> readUntilSilence("/body/only-here", 700));
    route("/abandoned", () -> THREADS.submit(() -> get("/a")).get(700, TimeUnit.MILLISECONDS));
    route("/crash", () -> orElse(() -> get("/a"), null).strip());
    route("/fallback", () -> orElse(() -> get("/a"), "none").strip());
    route("/not-found", () -> orAnswer(() -> get("/a"), e -> new Answer(404, "no such thing")));
    route("/trace", () -> orAnswer(() -> get("/a"), e -> new Answer(500, stackTrace(e))));
    route(
        "/address", () -> orAnswer(() -> get("/a"), e -> new Answer(502, dependency + " failed")));
    route(
        "/sql",
        () ->
            orAnswer(
                () -> sql("select id from orders"),
                e -> new Answer(500, "in SELECT id FROM orders")));
    Map<String, String> cache = new ConcurrentHashMap<>();
    route(
        "/cached",
        () ->
            cache.containsKey("a")
                ? cache.get("a")
                : cache.merge("a", get("/a"), (old, now) -> now));
    route("/broken", () -> ok(500));
    AtomicBoolean latched = new AtomicBoolean();
    route(
        "/latched",
        () -> {
          if (!latched.compareAndSet(false, true)) {
            throw new Answer(503, "busy");
          }
          String value = get("/a");
          latched.set(false);
          return value;
        });
  }

  private static void addRetries() {
    route("/storm", () -> retry(12, 12, () -> get("/a")));
    route("/hasty", () -> retry(6, 0, () -> get("/a")));
    route("/patient", () -> retry(3, 30, () -> get("/a")));
    route(
        "/loop",
        () ->
            IntStream.range(0, 12).mapToObj(i -> orElse(() -> get("/a"), "?")).collect(joining()));
  }

  private static void addWrites() {
    route(
        "/swallowed",
        () -> orElse(() -> post("/charge"), "") == null ? "" : "order " + UUID.randomUUID());
    route("/admitted", () -> "charged: " + !orElse(() -> post("/charge"), "").isEmpty());
    route(
        "/forgotten",
        () -> THREADS.submit(() -> retry(12, 0, () -> post("/event"))) == null ? "" : "ok");
    route("/two-posts", () -> post("/reserve") + post("/charge"));
    route(
        "/saga",
        () -> {
          post("/reserve");
          try {
            return post("/charge");
          } catch (IOException e) {
            send("DELETE", "/reserve", TIMEOUT);
            throw e;
          }
        });
    route(
        "/two-inserts", () -> sql("insert into orders values (1)", "insert into lines values (1)"));
    route(
        "/transaction",
        () -> sql("begin", "insert into orders values (1)", "insert into lines values (1)"));
    route("/insert-again", () -> retry(2, 20, () -> sql("insert into orders values (1)")));
    route("/merge-again", () -> retry(2, 20, () -> sql("merge into lines key (id) values (7)")));
  }

  private static void addPosts(String client, Posts.Post post, String to) {
    String url = to + "/charge";
    route(
        "/" + client + "/twice",
        () -> retry(2, 20, () -> ok(post.send(url, "X-Any", "1", "{\"cents\": 5}"))));
    route(
        "/" + client + "/new-key",
        () ->
            retry(
                2,
                20,
                () -> ok(post.send(url, "Idempotency-Key", UUID.randomUUID().toString(), "{}"))));
    route(
        "/" + client + "/key-in-body",
        () -> {
          String body = "{\"idempotencyKey\": \"" + UUID.randomUUID() + "\"}";
          return retry(2, 20, () -> ok(post.send(url, "X-Any", "1", body)));
        });
  }

  private static String get(String path) throws Exception {
    return send("GET", path, TIMEOUT);
  }

  private static String post(String path) throws Exception {
    return send("POST", path, TIMEOUT);
  }

  private static String send(String method, String path, Duration timeout) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(dependency + path))
            .method(method, HttpRequest.BodyPublishers.noBody());
    return ok(
        CLIENT
            .send(request.timeout(timeout).build(), HttpResponse.BodyHandlers.discarding())
            .statusCode());
  }

  private static String getWithin(String path, Duration deadline) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(dependency + path)).build();
    var response = CLIENT.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    try {
      return ok(response.get(deadline.toMillis(), TimeUnit.MILLISECONDS).statusCode());
    } finally {
      response.cancel(true);
    }
  }

  private static String readUntilSilence(String path, int millis) throws IOException {
    var connection = URI.create(dependency + path).toURL().openConnection();
    connection.setReadTimeout(millis);
    try (var body = connection.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private static String ok(int status) throws IOException {
    if (status != 200) {
      throw new IOException("status " + status);
    }
    return "ok";
  }

  /** Runs statements on one connection. After "begin" they are one transaction. */
  private static String sql(String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(DATABASE);
        var statement = connection.createStatement()) {
      for (String sql : statements) {
        if (sql.equals("begin")) {
          connection.setAutoCommit(false);
        } else {
          statement.execute(sql);
        }
      }
      if (!connection.getAutoCommit()) {
        connection.commit();
      }
      return "ok";
    }
  }

  private static String retry(int attempts, long pauseMillis, Callable<String> call)
      throws Exception {
    for (int attempt = 1; attempt < attempts; attempt++) {
      String result = orElse(call, null);
      if (result != null) {
        return result;
      }
      Thread.sleep(pauseMillis);
    }
    return call.call();
  }

  private static String orElse(Callable<String> call, String otherwise) {
    try {
      return call.call();
    } catch (Exception e) {
      return otherwise;
    }
  }

  private static String orAnswer(Callable<String> call, Function<Exception, Answer> answer)
      throws Answer {
    try {
      return call.call();
    } catch (Exception e) {
      throw answer.apply(e);
    }
  }

  private static String stackTrace(Exception e) {
    StringWriter text = new StringWriter();
    e.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  /** A {@code NullPointerException} is left to the server. */
  private static void route(String path, Callable<String> handler) {
    server.createContext(
        path,
        exchange -> {
          try {
            reply(exchange, 200, handler.call());
          } catch (NullPointerException e) {
            throw e;
          } catch (Answer e) {
            reply(exchange, e.status, e.getMessage());
          } catch (Exception e) {
            reply(exchange, 503, "Try again later.");
          }
        });
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getRequestBody().readAllBytes();
    exchange.sendResponseHeaders(status, body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }
}
