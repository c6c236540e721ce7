package dev.fusebox.tests.lab;

import static dev.fusebox.tests.lab.FlawedCode.pause;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Guarded methods for drills to judge: sound ones of many kinds, then ones with one flaw each. */
final class Specimens {
  private final Function<String, URI> downstream;
  private final Set<String> hurt = ConcurrentHashMap.newKeySet();
  private final AtomicInteger failures = new AtomicInteger();

  Specimens(Function<String, URI> downstream) {
    this.downstream = downstream;
  }

  String call(String path) throws IOException {
    try (var in = downstream.apply(path).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Calls, and remembers whether that has ever failed. */
  private String callNoting(String path) throws IOException {
    try {
      return call(path);
    } catch (IOException e) {
      hurt.add(path);
      throw e;
    }
  }

  private String callUntilHurt(String path) throws IOException {
    if (hurt.contains(path)) {
      throw new IOException("the connection broke earlier");
    }
    return callNoting(path);
  }

  String none() {
    return "none";
  }

  @CircuitBreaker
  String defaults() throws IOException {
    return call("defaults");
  }

  @CircuitBreaker(window = "10s", openFor = "2s", slowCall = "400ms")
  String timeWindow() throws IOException {
    return call("timewindow");
  }

  @CircuitBreaker(window = "20", openFor = "2s", on = IOException.class)
  @Retry(backoff = "10ms")
  @Timeout("500ms")
  @Bulkhead(4)
  @Fallback("none")
  String everything() throws IOException {
    return call("everything");
  }

  @CircuitBreaker(window = "10", openFor = "2s", on = IllegalStateException.class)
  @Timeout("300ms")
  String noDependency() {
    return "ok";
  }

  @CircuitBreaker(window = "10", openFor = "2s")
  @Timeout("500ms")
  CompletionStage<String> later() {
    return CompletableFuture.supplyAsync(() -> "ok");
  }

  @CircuitBreaker(window = "10", minCalls = 5, openFor = "2s")
  @RateLimited(value = "5/s", per = "user")
  @Fallback("none")
  String perUser(@Key("user") String user) throws IOException {
    return call("peruser");
  }

  @Fallback("onIo")
  String typedFallback() throws IOException {
    return "ok";
  }

  String onIo(IOException cause) {
    return "none";
  }

  @Fallback(lastGood = "1m", sameForAll = true)
  String lastGood() throws IOException {
    return call("lastgood");
  }

  @Fallback("fromElsewhere")
  String secondSource() throws IOException {
    return call("primary");
  }

  String fromElsewhere() throws IOException {
    return call("secondary");
  }

  @RateLimited(value = "20/s", algorithm = Algorithm.LEAKY_BUCKET)
  void leaky() {}

  @RateLimited(value = "20/s", algorithm = Algorithm.SLIDING_WINDOW)
  void sliding() {}

  @RateLimited(value = "50/5s", algorithm = Algorithm.FIXED_WINDOW)
  void fixed() {}

  @RateLimited("1/s")
  void slowRate() {}

  @RateLimited("20/s")
  @RateLimited("120/m")
  void twoLimits() {}

  @RateLimited(value = "60/s", cost = 3)
  @Fallback("none")
  String costly() {
    return "ok";
  }

  @CircuitBreaker(window = "10", openFor = "2s")
  @Fallback("none")
  String swallows() {
    try {
      return call("swallows");
    } catch (IOException e) {
      return "none";
    }
  }

  @CircuitBreaker(window = "10", openFor = "2s", ignore = IOException.class)
  String ignores() throws IOException {
    return call("ignores");
  }

  @CircuitBreaker(window = "10", openFor = "2s")
  @Fallback("again")
  String leaks() throws IOException {
    return call("leaks");
  }

  String again() {
    try {
      return call("leaks");
    } catch (IOException e) {
      return "none";
    }
  }

  /** Its check raises {@code probes} behind the drill's back. */
  @CircuitBreaker(window = "10", openFor = "3s", probes = 1)
  String meddledWith() throws IOException {
    return call("meddled");
  }

  @CircuitBreaker(window = "10", openFor = "2s")
  String cachesAfterFailures() throws IOException {
    try {
      return failures.get() >= 5 ? "cached" : call("caches");
    } catch (IOException e) {
      failures.incrementAndGet();
      throw e;
    }
  }

  @CircuitBreaker(window = "10", openFor = "2s")
  String staysBroken() throws IOException {
    return callUntilHurt("broken");
  }

  @CircuitBreaker(window = "10", openFor = "2s")
  String staysSlow() throws IOException {
    String answer = callNoting("slow");
    pause(hurt.contains("slow") ? 400 : 0);
    return answer;
  }

  @CircuitBreaker(window = "10", openFor = "2s")
  @Timeout("500ms")
  String runsOn() throws IOException {
    long began = System.nanoTime();
    try {
      return call("runson");
    } finally {
      pause(System.nanoTime() - began > 450_000_000 ? 800 : 0);
    }
  }

  @CircuitBreaker(window = "10", openFor = "2s", on = ConnectException.class)
  @Timeout("500ms")
  String timeoutsUncounted() throws IOException {
    var connection = downstream.apply("uncounted").toURL().openConnection();
    connection.setReadTimeout(300);
    try (var in = connection.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @CircuitBreaker(window = "10", openFor = "2s")
  @Timeout("500ms")
  String brokenBySlowness() throws IOException {
    long began = System.nanoTime();
    try {
      if (hurt.contains("slowness")) {
        throw new IOException("the connection broke earlier");
      }
      return call("slowness");
    } finally {
      if (System.nanoTime() - began > 450_000_000 && hurt.contains("armed")) {
        hurt.add("slowness");
      }
      hurt.add("armed"); // The first call is slow anyway.
    }
  }

  @Fallback("nothing")
  String nullFallback() throws IOException {
    return call("null");
  }

  String nothing() {
    return null;
  }

  @Fallback("slowly")
  String slowFallback() throws IOException {
    return call("slowfallback");
  }

  String slowly() {
    pause(400);
    return "none";
  }

  @Fallback("none")
  String markerDropped() throws IOException {
    return call("marker");
  }

  @Fallback("none")
  String staysDegraded() throws IOException {
    return callUntilHurt("degraded");
  }

  @RateLimited(value = "20/s", burst = 20)
  void refusesAs500() {}

  @RateLimited("20/s")
  void refusesSlowly() {}

  @RateLimited("20/s")
  void behindAWindow() {}

  @RateLimited("20/s")
  void behindAGateway() {}

  @RateLimited("20/s")
  void triedTwice() {}

  @RateLimited("20/s")
  void tooLow() {}

  @RateLimited(value = "20/s", per = "user")
  void keyedByRequest(@Key("user") String user) {}
}
