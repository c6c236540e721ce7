package dev.fusebox.clients;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.PostgresServer;
import dev.fusebox.harness.RedisServer;
import io.lettuce.core.RedisClient;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import redis.clients.jedis.Jedis;

/**
 * For scripts/measure/client-cost: what the hooks add to a loopback round trip of each client.
 *
 * <p>Two JVMs differ by more than the hooks cost, so one JVM takes turns: a few calls with the
 * hooks, and a few with the bridge's table of sites swapped for an empty one.
 */
final class CallCost {
  private static final int CALLS_A_TURN = 20;

  private final Field table = Class.forName("java.lang.FuseboxBridge").getDeclaredField("sites");

  private CallCost() throws ReflectiveOperationException {
    table.setAccessible(true);
  }

  /** Takes the seconds to spend on each client, and optionally the names of the clients. */
  public static void main(String[] args) throws Exception {
    long nanos = (long) (Double.parseDouble(args[0]) * 1e9);
    try (RedisServer redis = RedisServer.start();
        PostgresServer postgres = PostgresServer.start()) {
      Map<String, Callable<?>> clients = clients(redis, postgres);
      if (args.length > 1) {
        clients.keySet().retainAll(List.of(args));
      }
      new CallCost().run(clients, nanos);
    }
    System.exit(0);
  }

  private static Map<String, Callable<?>> clients(RedisServer redis, PostgresServer postgres)
      throws Exception {
    Map<String, Callable<?>> clients = new LinkedHashMap<>();
    for (Subject.Source source :
        List.of(
            new JdkHttpClientIT(),
            new UrlConnectionIT(),
            new OkHttpIT(),
            new OkHttpOverHttp2IT(),
            new Apache4IT(),
            new Apache4AsyncIT(),
            new Apache5IT(),
            new Apache5AsyncIT(),
            new ReactorNettyIT(),
            new GrpcIT())) {
      Subject subject = source.open(false, FidelitySuite.PATIENT);
      clients.put(source.getClass().getSimpleName().replace("IT", ""), subject::call);
    }
    PreparedStatement query =
        DriverManager.getConnection(postgres.jdbcUrl(false)).prepareStatement("select 1");
    clients.put(
        "PostgreSQL",
        () -> {
          try (ResultSet rows = query.executeQuery()) {
            return rows.next();
          }
        });
    Jedis jedis = new Jedis("127.0.0.1", redis.port());
    clients.put("Jedis", () -> jedis.get("key"));
    var lettuce = RedisClient.create(redis.url()).connect().sync();
    clients.put("Lettuce", () -> lettuce.get("key"));
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), redis.port());
    byte[] ping = "PING\r\n".getBytes(StandardCharsets.US_ASCII);
    byte[] pong = new byte[16];
    clients.put(
        "Socket",
        () -> {
          socket.getOutputStream().write(ping);
          return socket.getInputStream().read(pong);
        });
    return clients;
  }

  private void run(Map<String, Callable<?>> clients, long nanos) throws Exception {
    Map<String, String> rows = new LinkedHashMap<>();
    for (var client : clients.entrySet()) {
      // Every class must be hooked before the table is first swapped.
      for (long start = System.nanoTime(); System.nanoTime() - start < nanos / 10; ) {
        client.getValue().call();
      }
      compare(client.getValue(), nanos * 6 / 10);
    }
    for (var client : clients.entrySet()) {
      rows.put(client.getKey(), compare(client.getValue(), nanos * 3 / 20));
    }
    for (int other = 0; other < 1_000; other++) {
      Agent.inject(FaultSpec.on("http:other" + other + ":80/*").naturalError());
    }
    System.out.printf(
        "%-18s %-28s %s%n", "median, µs", "unhooked  added", "with 1,000 faults elsewhere");
    for (var client : clients.entrySet()) {
      String name = client.getKey();
      System.out.printf(
          "%-18s %-28s %s%n", name, rows.get(name), compare(client.getValue(), nanos * 3 / 20));
    }
  }

  /** The median call without hooks, and the median difference between neighbouring turns. */
  private String compare(Callable<?> client, long nanos) throws Exception {
    Object sites = table.get(null);
    Object none = Array.newInstance(sites.getClass().getComponentType(), Array.getLength(sites));
    long[] bare = new long[100_000];
    long[] added = new long[bare.length];
    int turns = 0;
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; turns++) {
      boolean hooksFirst = turns % 2 == 0;
      long first = turn(client, hooksFirst ? sites : none);
      long second = turn(client, hooksFirst ? none : sites);
      bare[turns] = hooksFirst ? second : first;
      added[turns] = hooksFirst ? first - second : second - first;
    }
    table.set(null, sites);
    double trip = median(bare, turns);
    double cost = median(added, turns);
    return String.format("%7.1f %6.2f (%4.1f%%)", trip / 1e3, cost / 1e3, 100 * cost / trip);
  }

  private long turn(Callable<?> client, Object sites) throws Exception {
    table.set(null, sites);
    long[] times = new long[CALLS_A_TURN];
    for (int i = 0; i < times.length; i++) {
      long start = System.nanoTime();
      client.call();
      times[i] = System.nanoTime() - start;
    }
    return median(times, times.length);
  }

  static long median(long[] values, int count) {
    Arrays.sort(values, 0, count);
    return values[count / 2];
  }
}
