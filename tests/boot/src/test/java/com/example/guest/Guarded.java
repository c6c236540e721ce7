package com.example.guest;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Priority;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.Retry;
import dev.fusebox.Switchable;
import dev.fusebox.Timeout;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** Guarded methods, in a class with no static initialiser. */
public final class Guarded implements Supplier<String> {
  int attempts;

  /** Catches this loader's own copy of the exception. */
  @Override
  public String get() {
    try {
      return limited();
    } catch (RateLimitedException e) {
      return "limited";
    }
  }

  @RateLimited("1/d")
  private String limited() {
    return "ran";
  }

  @CircuitBreaker(window = "2", openFor = "1d")
  @SuppressWarnings("DoNotCallSuggester") // A dependency that is always down.
  void broken() throws IOException {
    throw new IOException("down");
  }

  @RateLimited("1000/s")
  @CircuitBreaker
  @Bulkhead(2)
  @Retry(backoff = "1ms")
  @Timeout("100ms")
  @Fallback("cause")
  String everything(long millis) throws InterruptedException {
    attempts++;
    Thread.sleep(millis);
    return "ran";
  }

  String cause(Throwable cause) {
    return cause.getClass().getSimpleName();
  }

  @Bulkhead(1)
  @Timeout("1h")
  String held(CountDownLatch entered, CountDownLatch release) throws InterruptedException {
    entered.countDown();
    release.await();
    return "ran";
  }

  @Priority(Priority.Level.LOW)
  @Switchable("extras")
  String extra() {
    return "ran";
  }
}
