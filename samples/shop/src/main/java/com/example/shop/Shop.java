package com.example.shop;

import com.example.shop.demo.Downstreams;
import dev.fusebox.Fusebox;
import io.javalin.Javalin;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.net.URI;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * The shop's HTTP server. No route handles a refusal or a timeout: the agent turns those into 429,
 * 503 and 504, and marks degraded answers with the header {@code Fusebox-Outcome}.
 */
public final class Shop implements AutoCloseable {
  /** Few enough that one slow dependency, unguarded, takes them all. */
  private static final int THREADS = 40;

  private final Javalin server;

  /**
   * Starts a shop.
   *
   * @param port its port on loopback, or 0 for any
   * @param capacity the queries a second that its database can answer
   */
  public Shop(int port, URI pointsService, URI inventoryService, int capacity) {
    Points points = new Points(new Service(pointsService));
    Inventory inventory = new Inventory(new Service(inventoryService));
    Database database = new Database(capacity);
    Catalog catalog = new Catalog(database);
    Orders orders = new Orders(points, inventory, database);

    server =
        Javalin.create(
            config -> {
              config.jetty.threadPool = new QueuedThreadPool(THREADS);
              var routes = config.routes;
              routes.get("/health", ctx -> ctx.result("ok"));
              routes.get("/products", ctx -> ctx.json(catalog.products()));
              routes.get("/search", ctx -> ctx.json(catalog.search(ctx.queryParam("q"))));
              routes.get(
                  "/recommendations/{user}",
                  ctx -> ctx.json(catalog.recommend(ctx.pathParam("user"))));
              routes.get("/points/{user}", ctx -> ctx.json(points.balance(ctx.pathParam("user"))));
              routes.post("/redeem/{user}", ctx -> ctx.json(points.redeem(ctx.pathParam("user"))));
              routes.get("/stock/{sku}", ctx -> ctx.json(inventory.stock(ctx.pathParam("sku"))));
              routes.get("/prices/{sku}", ctx -> ctx.json(inventory.price(ctx.pathParam("sku"))));
              routes.get(
                  "/delivery/{sku}", ctx -> ctx.json(inventory.delivery(ctx.pathParam("sku"))));
              routes.get("/reports", ctx -> ctx.json(orders.report()));
              routes.get("/checkout", ctx -> ctx.json(orders.checkout()));
              routes.post(
                  "/orders/{user}/{sku}",
                  ctx -> ctx.json(orders.place(ctx.pathParam("user"), ctx.pathParam("sku"))));
              routes.exception(
                  IOException.class,
                  (e, ctx) -> ctx.status(HttpStatus.BAD_GATEWAY).result("A service is down."));
            });
    server.start("127.0.0.1", port);
  }

  /** Where the shop listens, with no slash at the end. */
  public URI url() {
    return URI.create("http://127.0.0.1:" + server.port());
  }

  @Override
  public void close() {
    server.stop();
  }

  /**
   * Reads the system properties {@code shop.port}, {@code shop.capacity}, {@code shop.points} and
   * {@code shop.inventory}. Without the last two, it runs both services in this JVM.
   */
  public static void main(String[] args) {
    if (!Fusebox.isActive()) {
      System.out.println("No guard is in force: the JVM has no -javaagent:fusebox.jar");
    }
    String points = System.getProperty("shop.points");
    String inventory = System.getProperty("shop.inventory");
    if (points == null || inventory == null) {
      Downstreams own = Downstreams.startAndAnnounce();
      points = points != null ? points : own.points().toString();
      inventory = inventory != null ? inventory : own.inventory().toString();
    }
    Shop shop =
        new Shop(
            Integer.getInteger("shop.port", 8080),
            URI.create(points),
            URI.create(inventory),
            Integer.getInteger("shop.capacity", 200));
    System.out.println("shop listens on " + shop.url());
  }
}
