package com.example.shop;

import dev.fusebox.Bulkhead;
import dev.fusebox.Fallback;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import java.io.IOException;

/** Stock, prices and delivery dates, each with the guard that suits it. */
final class Inventory {
  record Stock(String sku, int units) {}

  record Price(String sku, int cents) {}

  record Delivery(String sku, int days) {}

  private final Service service;

  Inventory(Service service) {
    this.service = service;
  }

  /** An order cannot go on without it, and asking twice is harmless. */
  @Retry(backoff = "20ms", on = IOException.class)
  @Timeout("1s")
  Stock stock(String sku) throws IOException, InterruptedException {
    return new Stock(sku, service.get("stock", sku));
  }

  /** A price from a few minutes ago is better than none, and is the same for everyone. */
  @Timeout("1s")
  @Fallback(lastGood = "10m", sameForAll = true)
  Price price(String sku) throws IOException, InterruptedException {
    return new Price(sku, service.get("prices", sku));
  }

  /** The slowest call of all, so it may hold only a few of the shop's threads. */
  @Bulkhead(5)
  Delivery delivery(String sku) throws IOException, InterruptedException {
    return new Delivery(sku, service.get("delivery", sku));
  }
}
