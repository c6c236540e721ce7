package dev.fusebox.monitoring;

import dev.fusebox.Fallback;
import dev.fusebox.Observed;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** The guarded methods of the forked applications. */
final class Shop {
  private Shop() {}

  static String call(String method) {
    return switch (method) {
      case "limited" -> limited();
      case "flaky" -> flaky().join();
      default -> plain();
    };
  }

  @Observed
  static String plain() {
    return "fine";
  }

  @RateLimited("1/h")
  @Fallback("spare")
  static String limited() {
    return "fine";
  }

  static String spare() {
    return "spare";
  }

  /** Its retries and its fallback run on the agent's threads. */
  @Retry(attempts = 3)
  @Fallback("laterSpare")
  static CompletableFuture<String> flaky() {
    return CompletableFuture.failedFuture(new IOException("down"));
  }

  static CompletableFuture<String> laterSpare() {
    return CompletableFuture.completedFuture("spare");
  }
}
