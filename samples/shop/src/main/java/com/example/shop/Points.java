package com.example.shop;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Timeout;
import java.io.IOException;

/** Loyalty points. They are nice to have, so an order never waits long or fails for them. */
final class Points {
  record Balance(int points, boolean available) {}

  private final Service service;

  Points(Service service) {
    this.service = service;
  }

  @CircuitBreaker(window = "10", minCalls = 5, openFor = "5s")
  @Timeout("500ms")
  @Fallback("noPoints")
  Balance balance(String user) throws IOException, InterruptedException {
    return new Balance(service.get("points", user), true);
  }

  Balance noPoints() {
    return new Balance(0, false);
  }
}
