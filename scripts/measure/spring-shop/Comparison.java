import com.sun.net.httpserver.HttpServer;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.PostgresServer;
import dev.fusebox.harness.RedisServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Measures variants of the Spring Boot samples in turn, so that drift touches them all alike. */
public final class Comparison {
  private static final String MAIN = "com.example.springshop.SpringShop";
  private static final String POINTS = "/points/ada";
  private static final int ROUND_SECONDS = 3;

  /** Two JVMs that run the same code may compile it differently, so each variant gets several. */
  private static final int COPIES = 3;

  private final PostgresServer postgres;
  private final RedisServer redis;
  private final int rounds;

  private Comparison(PostgresServer postgres, RedisServer redis, int rounds) {
    this.postgres = postgres;
    this.redis = redis;
    this.rounds = rounds;
  }

  public static void main(String[] args) throws IOException {
    try (PostgresServer postgres = PostgresServer.start();
        RedisServer redis = RedisServer.start()) {
      Comparison comparison = new Comparison(postgres, redis, Integer.parseInt(args[1]));
      switch (args[0]) {
        case "start-up" -> comparison.startUp();
        case "throughput" -> comparison.throughput(Integer.parseInt(args[2]), args[3], args[4]);
        case "route-guards" ->
            comparison.routeGuards(Integer.parseInt(args[2]), args[3] + ":" + args[4]);
        default -> comparison.routes(args[0], Integer.parseInt(args[2]), args[3]);
      }
    }
    System.exit(0);
  }

  private Jvm shop(Jvm jvm) {
    return jvm.fullSpeed()
        .args(
            "--server.port=0",
            "--spring.datasource.url=" + postgres.jdbcUrl(false),
            "--spring.data.redis.url=" + redis.url());
  }

  private void startUp() {
    var jar = Build.file("samples/spring-shop/target/spring-shop.jar");
    Map<String, Jvm> variants = new LinkedHashMap<>();
    variants.put("without the agent", shop(Jvm.ofJar(jar)).withoutAgent());
    variants.put("with the agent", shop(Jvm.ofJar(jar)));
    variants.put("with port=off", shop(Jvm.ofJar(jar)).option("port", "off"));
    compare(variants, "ms", Comparison::millisToStart);
  }

  private static double millisToStart(Jvm jvm) {
    long start = System.nanoTime();
    try (App app = jvm.start()) {
      app.awaitOutput("Started SpringShop");
      double millis = (System.nanoTime() - start) / 1e6;
      app.kill();
      return millis;
    }
  }

  private void throughput(int warmUpSeconds, String shop, String peer) {
    redis.cli("set", "points:ada", "70");
    Map<String, Jvm> launches = new LinkedHashMap<>();
    launches.put("unguarded", shop(Jvm.launching("-cp", shop, MAIN)).withoutAgent());
    launches.put(
        "Resilience4j", shop(Jvm.launching("-cp", shop + ":" + peer, MAIN)).withoutAgent());
    launches.put("Fusebox", shop(Jvm.launching("-cp", shop, MAIN)));
    Map<String, App> variants = new LinkedHashMap<>();
    for (int copy = 1; copy <= COPIES; copy++) {
      for (var launch : launches.entrySet()) {
        App app = launch.getValue().start();
        requestsASecond(app, POINTS, warmUpSeconds);
        variants.put(launch.getKey() + " " + copy, app);
      }
    }
    System.err.println("Warmed up");
    compare(variants, "requests a second", app -> requestsASecond(app, POINTS, ROUND_SECONDS));
    var guarded = variants.get("Fusebox 1").target("Points#of");
    System.out.printf(
        "Fusebox 1 recorded %,d calls and %d fallbacks%n", guarded.calls(), guarded.fallbacks());
    variants.values().forEach(App::kill);
  }

  /** Compares agents on one server: the shop on Tomcat, or the clinic's gateway on Netty. */
  private void routes(String server, int warmUpSeconds, String openTelemetry) throws IOException {
    redis.cli("set", "points:ada", "70");
    boolean tomcat = server.equals("tomcat");
    String visits = tomcat ? "" : serveAPet();
    String path = tomcat ? POINTS : "/api/pets/1";
    Supplier<Jvm> sample =
        () ->
            tomcat
                ? shop(Jvm.ofJar(Build.file("samples/spring-shop/target/spring-shop.jar")))
                : Jvm.ofJar(Build.file("samples/clinic/gateway/target/gateway.jar"))
                    .fullSpeed()
                    .args("--server.port=0", "--visits.url=" + visits);
    Map<String, App> variants = new LinkedHashMap<>();
    variants.put("no agent", sample.get().withoutAgent().start());
    variants.put("Fusebox", sample.get().start());
    variants.put(
        "OpenTelemetry",
        sample
            .get()
            .withoutAgent()
            .flags("-javaagent:" + openTelemetry, "-Dotel.traces.exporter=none")
            .flags("-Dotel.metrics.exporter=none", "-Dotel.logs.exporter=none")
            .start());
    variants.values().forEach(Comparison::port);
    variants.values().forEach(app -> requestsASecond(app, path, warmUpSeconds));
    System.out.println("On " + server + ", GET " + path);
    compare(variants, "requests a second", app -> requestsASecond(app, path, ROUND_SECONDS));
    var route = variants.get("Fusebox").target(tomcat ? "/points/{customer}" : "route:visits");
    System.out.printf("Fusebox recorded %,d calls of %s%n", route.calls(), route.name());
    variants.values().forEach(App::kill);
  }

  private void routeGuards(int warmUpSeconds, String classPath) {
    App ours = shop(Jvm.launching("-cp", classPath, MAIN)).start();
    App theirs = shop(Jvm.launching("-cp", classPath, MAIN)).withoutAgent().start();
    port(ours);
    Map<String, String> guards =
        Map.of("rateLimited.value", "1000000/s", "circuitBreaker.enabled", "true");
    ours.instance().set(new SettingsChange("route:GET /hello/guarded", guards, null, null));
    ours.instance()
        .set(
            new SettingsChange(
                "route:GET /hello/refused", Map.of("rateLimited.value", "1/h"), null, null));

    Map<String, String> paths = new LinkedHashMap<>();
    paths.put("unguarded", "/hello/unguarded");
    paths.put("limit and breaker", "/hello/guarded");
    Map<String, IntToDoubleFunction> refusing = new LinkedHashMap<>();
    refusing.put(
        "Resilience4j", seconds -> refusalsASecond(theirs, "/hello/resilience4j", seconds));
    refusing.put("Fusebox", seconds -> refusalsASecond(ours, "/hello/refused", seconds));
    paths.values().forEach(path -> requestsASecond(ours, path, warmUpSeconds));
    refusing.values().forEach(load -> load.applyAsDouble(warmUpSeconds));

    compare(paths, "requests a second", path -> requestsASecond(ours, path, ROUND_SECONDS));
    compare(refusing, "refusals a second", load -> load.applyAsDouble(ROUND_SECONDS));
    var guarded = ours.target("/hello/guarded");
    System.out.printf(
        "Fusebox recorded %,d calls through %s, and %,d refusals%n",
        guarded.calls(), guarded.guards(), ours.target("/hello/refused").outcomes().limited());
    ours.kill();
    theirs.kill();
  }

  /** The real visits service would take most of the CPU, and so hide what an agent costs. */
  private static String serveAPet() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    byte[] pet = "{\"id\":1,\"name\":\"Pet 1\"}".getBytes(StandardCharsets.UTF_8);
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, pet.length);
            exchange.getResponseBody().write(pet);
          }
        });
    server.start();
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private static String port(App app) {
    return app.awaitOutput("started on port (\\d+)").group(1);
  }

  private static String wrk(App app, String path, int seconds) {
    String url = "http://127.0.0.1:" + port(app) + path;
    return Child.run(List.of("wrk", "-t1", "-c16", "-d" + seconds + "s", url));
  }

  private static double figure(String report, String regex) {
    return Double.parseDouble(report.replaceFirst("(?s).*" + regex + ".*", "$1"));
  }

  private static double requestsASecond(App app, String path, int seconds) {
    String report = wrk(app, path, seconds);
    if (report.contains("Non-2xx")) {
      throw app.failure(report);
    }
    return figure(report, "Requests/sec:\\s*(\\S+)");
  }

  /** Each limit lets one request through. */
  private static double refusalsASecond(App app, String path, int seconds) {
    String report = wrk(app, path, seconds);
    if (!report.contains("Non-2xx")
        || figure(report, "\\s(\\d+) requests in") > 1 + figure(report, "3xx responses: (\\d+)")) {
      throw app.failure(report);
    }
    return figure(report, "Requests/sec:\\s*(\\S+)");
  }

  private <T> void compare(Map<String, T> variants, String unit, ToDoubleFunction<T> measure) {
    Map<String, List<Double>> results = new LinkedHashMap<>();
    variants.keySet().forEach(name -> results.put(name, new ArrayList<>()));
    List<String> order = new ArrayList<>(variants.keySet());
    for (int round = 0; round < rounds; round++) {
      order.forEach(name -> results.get(name).add(measure.applyAsDouble(variants.get(name))));
      Collections.rotate(order, 1);
    }
    results.values().forEach(Collections::sort);
    double baseline = results.values().iterator().next().get(rounds / 2);
    results.forEach(
        (name, sorted) ->
            System.out.printf(
                "%-18s median %,.0f %s (%.1f%%), from %,.0f to %,.0f%n",
                name,
                sorted.get(rounds / 2),
                unit,
                100 * sorted.get(rounds / 2) / baseline,
                sorted.get(0),
                sorted.get(rounds - 1)));
  }
}
