package dev.fusebox.clients;

import dev.fusebox.clients.grpc.GrpcIT;
import dev.fusebox.clients.http.Apache4AsyncIT;
import dev.fusebox.clients.http.Apache4IT;
import dev.fusebox.clients.http.Apache5AsyncIT;
import dev.fusebox.clients.http.Apache5IT;
import dev.fusebox.clients.http.HttpSuite;
import dev.fusebox.clients.http.JdkHttpClientIT;
import dev.fusebox.clients.http.OkHttpIT;
import dev.fusebox.clients.http.OkHttpOverHttp2IT;
import dev.fusebox.clients.http.ReactorNettyIT;
import dev.fusebox.clients.http.UrlConnectionIT;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.PostgresServer;
import dev.fusebox.harness.RedisServer;
import io.lettuce.core.RedisClient;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import redis.clients.jedis.Jedis;

/**
 * For scripts/measure/client-cost: what the hooks add to a loopback round trip of one client.
 *
 * <p>Two JVMs differ by more than the hooks cost, so one JVM takes turns: a few calls with the
 * hooks, and a few with the bridge's table of sites swapped for an empty one.
 */
final class CallCost {
  private static final int CALLS_A_TURN = 20;

  /** Enough calls with the hooks, and as many without, for the optimising compiler to take both. */
  private static final int WARM_UP_TURNS = 1_500;

  private static final String LONG_URL =
      "/v1/users/42/files/" + "ab12".repeat(250) + "/versions?filter=" + "x".repeat(1_000);
  private static final String LONG_SQL = "select 1 where 1 in (" + "1000000, ".repeat(450) + "1)";

  /** A call with a small input, and one with a large input if the client's hooks look at any. */
  private record Client(Callable<?> small, Callable<?> large) {}

  /** Runs in a JVM with no agent, since the hooks on channels and Netty would meet its I/O too. */
  public static final class Server {
    /** Takes whether to speak HTTP/2, and serves until its input ends. */
    public static void main(String[] args) throws Exception {
      System.out.println(new WebServer(false, Boolean.parseBoolean(args[0])).uri(""));
      System.in.readAllBytes();
      System.exit(0);
    }
  }

  private final Field table = Class.forName("java.lang.FuseboxBridge2").getDeclaredField("sites");

  private CallCost() throws ReflectiveOperationException {
    table.setAccessible(true);
  }

  /** Takes the seconds to spend on each figure, and the name of a client. */
  public static void main(String[] args) throws Exception {
    new CallCost().run(args[1], open(args[1]), (long) (Double.parseDouble(args[0]) * 1e9));
    // This also stops the servers.
    System.exit(0);
  }

  private static Client open(String name) throws Exception {
    return switch (name) {
      case "JdkHttpClient" -> http(new JdkHttpClientIT());
      case "UrlConnection" -> http(new UrlConnectionIT());
      case "OkHttp" -> http(new OkHttpIT());
      case "OkHttpOverHttp2" -> http(new OkHttpOverHttp2IT());
      case "Apache4" -> http(new Apache4IT());
      case "Apache4Async" -> http(new Apache4AsyncIT());
      case "Apache5" -> http(new Apache5IT());
      case "Apache5Async" -> http(new Apache5AsyncIT());
      case "ReactorNetty" -> http(new ReactorNettyIT());
      case "Grpc" -> new Client(new GrpcIT().open(false, FidelitySuite.PATIENT)::call, null);
      case "PostgreSQL" -> {
        Connection database = DriverManager.getConnection(PostgresServer.start().jdbcUrl(false));
        yield new Client(() -> query(database, "select 1"), () -> query(database, LONG_SQL));
      }
      case "Jedis" -> {
        Jedis jedis = new Jedis("127.0.0.1", RedisServer.start().port());
        yield new Client(() -> jedis.get("key"), null);
      }
      case "Lettuce" -> {
        var lettuce = RedisClient.create(RedisServer.start().url()).connect().sync();
        yield new Client(() -> lettuce.get("key"), null);
      }
      case "Socket" -> new Client(new Pings().onSocket(), null);
      case "Channel" -> new Client(new Pings().onBlockingChannel(), null);
      case "Selector" -> new Client(new Pings().onSelector(), null);
      case "Netty" -> new Client(new Pings().onNetty(), null);
      default -> throw new IllegalArgumentException("there is no client named " + name);
    };
  }

  private static Client http(HttpSuite suite) throws Exception {
    HttpSubject subject = suite.open(false, FidelitySuite.PATIENT);
    String server =
        Jvm.of(Server.class)
            .withoutAgent()
            .fullSpeed()
            .args(Boolean.toString(suite instanceof OkHttpOverHttp2IT))
            .start()
            .awaitOutput("^(http://\\S+)$")
            .group(1);
    URI small = URI.create(server + "/points/42?token=secret");
    URI large = URI.create(server + LONG_URL);
    return new Client(() -> subject.client.get(small), () -> subject.client.get(large));
  }

  /** Prepares the statement each time, as frameworks do. */
  private static boolean query(Connection database, String sql) throws SQLException {
    try (PreparedStatement query = database.prepareStatement(sql);
        ResultSet rows = query.executeQuery()) {
      return rows.next();
    }
  }

  private void run(String name, Client client, long nanos) throws Exception {
    // Every class must be hooked before the table is first swapped.
    Agent.INSTANCE.status();
    client.small().call();
    if (client.large() != null) {
      compare(client.large(), Long.MAX_VALUE, WARM_UP_TURNS / 5);
    }
    compare(client.small(), Long.MAX_VALUE, WARM_UP_TURNS);
    String small = measure(client.small(), nanos);
    String large = measure(client.large(), nanos);
    for (int other = 0; other < 1_000; other++) {
      Agent.inject(FaultSpec.on("http:other" + other + ":80/*").naturalError());
    }
    // The requests for those faults have made the compiler start again on the sockets' code.
    compare(client.small(), nanos, WARM_UP_TURNS);
    System.out.printf("%-18s %-24s %-24s %s%n", name, small, large, measure(client.small(), nanos));
  }

  private String measure(Callable<?> client, long nanos) throws Exception {
    return client == null ? "" : compare(client, nanos, 100_000);
  }

  /** The median call without hooks, and the median difference between neighbouring turns. */
  private String compare(Callable<?> client, long nanos, int mostTurns) throws Exception {
    Object sites = table.get(null);
    Object none = Array.newInstance(sites.getClass().getComponentType(), Array.getLength(sites));
    long[] bare = new long[mostTurns];
    long[] added = new long[bare.length];
    int turns = 0;
    for (long start = System.nanoTime();
        turns < mostTurns && System.nanoTime() - start < nanos;
        turns++) {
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
