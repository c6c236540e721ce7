package com.example.shop;

import dev.fusebox.Key;
import dev.fusebox.Priority;
import dev.fusebox.RateLimited;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** Takes orders. When the database is busy, reports give way first and checkouts last. */
final class Orders {
  record Order(long number, String sku, int cents, boolean inStock, Points.Balance balance) {}

  record Receipt(long number) {}

  record Report(long orders) {}

  private final AtomicLong count = new AtomicLong();
  private final Points points;
  private final Inventory inventory;
  private final Database database;

  Orders(Points points, Inventory inventory, Database database) {
    this.points = points;
    this.inventory = inventory;
    this.database = database;
  }

  @RateLimited("500/s")
  @RateLimited(value = "5/s", per = "user")
  Order place(@Key("user") String user, String sku) throws IOException, InterruptedException {
    boolean inStock = inventory.stock(sku).units() > 0;
    int cents = inventory.price(sku).cents();
    Points.Balance balance = points.balance(user);
    return new Order(checkout().number(), sku, cents, inStock, balance);
  }

  @Priority(Priority.Level.CRITICAL)
  @RateLimited(name = "database", value = Database.SAFE_RATE, burst = Database.BURST)
  Receipt checkout() throws InterruptedException {
    database.query();
    return new Receipt(count.incrementAndGet());
  }

  @Priority(Priority.Level.LOW)
  @RateLimited(name = "database", value = Database.SAFE_RATE, burst = Database.BURST)
  Report report() throws InterruptedException {
    database.query();
    return new Report(count.get());
  }
}
