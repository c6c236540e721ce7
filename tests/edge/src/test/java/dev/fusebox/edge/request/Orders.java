package dev.fusebox.edge.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.Fallback;
import dev.fusebox.Fusebox;
import dev.fusebox.Observed;
import dev.fusebox.Timeout;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;

/** A service that does its work on other threads, and is its own dependency. */
@SuppressWarnings("FutureReturnValueIgnored") // Each task reports its own result.
public final class Orders {
  private static final BlockingQueue<String> PRICES = new LinkedBlockingQueue<>();

  /** One object, which is submitted by every request and by none. */
  @SuppressWarnings("UnnecessaryLambda") // Its identity matters.
  private static final Runnable ASK = () -> PRICES.add(price());

  private static Map<String, Executor> handoffs;
  private static CompletableFuture<String> shared;
  private static Future<String> stageOfShared;
  private static int port;
  private static int lists;

  private Orders() {}

  public static void main(String[] args) throws Exception {
    handoffs = Handoffs.all();
    HttpServer server = listen();
    HttpServer stock = listen();
    port = stock.getAddress().getPort();
    stock.createContext("/", exchange -> reply(exchange, () -> "1"));
    for (String name : handoffs.keySet()) {
      route(server, "/via/" + name, () -> via(name) + " " + Fusebox.isDegraded());
    }
    route(server, "/periodic", Orders::periodic);
    route(server, "/complete", () -> String.valueOf(shared.complete("")));
    route(server, "/unawaited", Orders::unawaited);
    route(server, "/orders", Orders::list);
    System.setProperty("port", String.valueOf(server.getAddress().getPort()));
    Puppet.serve(Orders.class);
  }

  private static HttpServer listen() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    return server;
  }

  private static void route(HttpServer server, String path, Callable<String> answer) {
    server.createContext(path, exchange -> reply(exchange, answer));
  }

  private static void reply(HttpExchange exchange, Callable<String> answer) throws IOException {
    String text;
    try {
      text = answer.call();
    } catch (Exception e) {
      text = e.toString();
    }
    try (exchange) {
      exchange.sendResponseHeaders(200, text.length());
      exchange.getResponseBody().write(text.getBytes(UTF_8));
    }
  }

  static String port() {
    return System.getProperty("port");
  }

  static String handoffs() {
    return String.join(",", handoffs.keySet());
  }

  @Fallback("sparePrice")
  static String price() {
    return "real";
  }

  static String sparePrice() {
    return "spare";
  }

  static String via(String handoff) throws InterruptedException {
    handoffs.get(handoff).execute(ASK);
    return nextPrice();
  }

  static String nextPrice() throws InterruptedException {
    return PRICES.poll(30, SECONDS);
  }

  /** The price in a periodic task, while the request that started it is still in progress. */
  private static String periodic() throws Exception {
    CompletableFuture<String> first = new CompletableFuture<>();
    Future<?> task =
        Handoffs.SCHEDULER.scheduleAtFixedRate(() -> first.complete(price()), 0, 1, SECONDS);
    return first.whenComplete((price, failure) -> task.cancel(false)).get();
  }

  static void addStage() {
    shared = new CompletableFuture<>();
    stageOfShared = shared.thenApply(unused -> price());
  }

  static String stage() throws Exception {
    return stageOfShared.get();
  }

  /** Starts work that calls a dependency once the deadline of its starter has passed. */
  private static String unawaited() throws Exception {
    CountDownLatch overdue = new CountDownLatch(1);
    List<Future<String>> started = new ArrayList<>();
    try {
      startAndOverrun(overdue, started);
    } catch (RuntimeException timedOut) {
      overdue.countDown();
    }
    return started.get(0).get();
  }

  @Timeout("20ms")
  static void startAndOverrun(CountDownLatch overdue, List<Future<String>> started)
      throws InterruptedException {
    started.add(
        Handoffs.POOL.submit(
            () -> {
              overdue.await();
              return fetch("late") + " " + price();
            }));
    MILLISECONDS.sleep(30_000);
  }

  @Observed
  static String list() throws Exception {
    for (int i = 0; i < 3; i++) {
      Handoffs.POOL.submit(Orders::line).get();
    }
    return ++lists % 2 == 0 ? fetch("tax") : "1";
  }

  @Observed
  static String line() {
    return fetch("stock") + fetch("stock");
  }

  private static String fetch(String path) {
    try (InputStream body =
        URI.create("http://127.0.0.1:" + port + "/" + path).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
