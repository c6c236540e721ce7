package com.example.shop;

import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.Switchable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the shop sells. */
final class Catalog {
  record Recommendation(String product, boolean personal) {}

  private static final List<String> PRODUCTS = List.of("kettle", "teapot", "mug", "strainer");

  private final Database database;

  Catalog(Database database) {
    this.database = database;
  }

  /** Each shop has this limit to itself, until {@code cluster.yaml} shares it through Redis. */
  @RateLimited("100/s")
  List<String> products() {
    return PRODUCTS;
  }

  @RateLimited(name = "database", value = Database.SAFE_RATE, burst = Database.BURST)
  List<String> search(@Nullable String word) throws InterruptedException {
    database.query();
    return PRODUCTS.stream().filter(product -> word == null || product.contains(word)).toList();
  }

  /** The first thing to go on a bad day: {@code fusebox switch recommendations off}. */
  @Switchable("recommendations")
  @Fallback("bestSeller")
  Recommendation recommend(String user) {
    return new Recommendation(PRODUCTS.get(Math.floorMod(user.hashCode(), PRODUCTS.size())), true);
  }

  Recommendation bestSeller() {
    return new Recommendation(PRODUCTS.get(0), false);
  }
}
