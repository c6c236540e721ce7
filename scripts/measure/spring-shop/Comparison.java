import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.PostgresServer;
import dev.fusebox.harness.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Measures variants of the Spring Boot sample in turn, so that drift touches them all alike. */
public final class Comparison {
  private static final String MAIN = "com.example.springshop.SpringShop";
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

  public static void main(String[] args) {
    try (PostgresServer postgres = PostgresServer.start();
        RedisServer redis = RedisServer.start()) {
      Comparison comparison = new Comparison(postgres, redis, Integer.parseInt(args[1]));
      if (args[0].equals("start-up")) {
        comparison.startUp();
      } else {
        comparison.throughput(Integer.parseInt(args[2]), args[3], args[4]);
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
        requestsASecond(app, warmUpSeconds);
        variants.put(launch.getKey() + " " + copy, app);
      }
    }
    System.err.println("Warmed up");
    compare(variants, "requests a second", app -> requestsASecond(app, ROUND_SECONDS));
    var guarded = variants.get("Fusebox 1").target("Points#of");
    System.out.printf(
        "Fusebox 1 recorded %,d calls and %d fallbacks%n", guarded.calls(), guarded.fallbacks());
    variants.values().forEach(App::kill);
  }

  private static double requestsASecond(App app, int seconds) {
    String port = app.awaitOutput("Tomcat started on port (\\d+)").group(1);
    String url = "http://127.0.0.1:" + port + "/points/ada";
    String report = Child.run(List.of("wrk", "-t1", "-c16", "-d" + seconds + "s", url));
    if (report.contains("Non-2xx")) {
      throw app.failure(report);
    }
    return Double.parseDouble(report.replaceFirst("(?s).*Requests/sec:\\s*(\\S+).*", "$1"));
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
