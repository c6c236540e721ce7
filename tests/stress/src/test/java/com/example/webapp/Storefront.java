package com.example.webapp;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/**
 * A web application that gives the agent every chance to hold on to its class loader: keys, kept
 * results, exceptions, a client call, and work on the agent's own threads.
 */
@WebServlet("/*")
public final class Storefront extends HttpServlet {
  /** A key and a result of the application's own class. */
  static final class Basket {
    // It is no record, since JDK 17 itself keeps the loader of the last record that it compared.
    @Override
    public boolean equals(Object other) {
      return other instanceof Basket;
    }

    @Override
    public int hashCode() {
      return 1;
    }
  }

  /** An exception of the application's own class. */
  public static final class OutOfStock extends RuntimeException {}

  private final Basket basket = new Basket();
  private volatile boolean failedOnce;

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    switch (request.getPathInfo()) {
      case "/kept" -> kept(basket);
      case "/limited" -> limited(basket);
      case "/slow" -> slow();
      case "/pooled" -> pooled();
      case "/retried" -> retried().join();
      case "/faulty" -> faulty();
      case "/client" -> client("http://127.0.0.1:" + request.getLocalPort() + "/plain");
      default -> response.setStatus(200);
    }
  }

  @RateLimited(value = "1/d", per = "basket", name = "kept")
  @Fallback(lastGood = "1h")
  Basket kept(@Key("basket") Basket key) {
    return key;
  }

  @RateLimited(value = "1/d", per = "basket")
  @Bulkhead(value = 1, per = "basket")
  Basket limited(@Key("basket") Basket key) {
    return key;
  }

  @Timeout("1ms")
  @Bulkhead(1)
  void slow() throws ServletException {
    try {
      Thread.sleep(600_000);
    } catch (InterruptedException e) {
      throw new ServletException(e);
    }
  }

  @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
  Basket pooled() {
    return basket;
  }

  @Retry(backoff = "1ms", budget = 100)
  @Bulkhead(2)
  CompletableFuture<Basket> retried() {
    if (failedOnce) {
      return CompletableFuture.completedFuture(basket);
    }
    failedOnce = true;
    return CompletableFuture.failedFuture(new OutOfStock());
  }

  @CircuitBreaker
  @Fallback("restock")
  void faulty() {}

  void restock(OutOfStock cause) {}

  @Timeout("1m")
  void client(String url) throws IOException {
    try (InputStream body = URI.create(url).toURL().openStream()) {
      body.readAllBytes();
    }
  }
}
