package com.example.shop;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Retry;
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

  /** A bug for the audit to find: if a reply is lost, the retry spends the points again. */
  @Retry(backoff = "50ms", on = IOException.class)
  @Timeout("1s")
  Balance redeem(String user) throws IOException, InterruptedException {
    return new Balance(service.post("redemptions", user), true);
  }

  Balance noPoints() {
    return new Balance(0, false);
  }
}
