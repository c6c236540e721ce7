package dev.fusebox.tests.foreign;

import static dev.fusebox.tests.foreign.Service.dependency;
import static dev.fusebox.tests.foreign.Service.times;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.ThreadPoolBulkhead;
import io.github.resilience4j.bulkhead.ThreadPoolBulkheadConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import io.github.resilience4j.reactor.ratelimiter.operator.RateLimiterOperator;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Calls through Resilience4j, in the forked JVM. */
final class Resilience4jCalls {
  private static final List<Object> KEPT = new CopyOnWriteArrayList<>();
  private static final AtomicInteger JUDGED = new AtomicInteger();
  private static final CircuitBreaker EARLY = breaker("early");
  private static final Supplier<Integer> DECORATED_EARLY =
      CircuitBreaker.decorateSupplier(EARLY, () -> dependency("early"));
  private static final CircuitBreaker ROUTED = breaker("routed");

  private Resilience4jCalls() {}

  private static <T> T keep(T guard) {
    KEPT.add(guard);
    return guard;
  }

  private static CircuitBreaker breaker(String name) {
    return keep(
        CircuitBreaker.of(
            name,
            CircuitBreakerConfig.custom()
                .slidingWindowSize(4)
                .failureRateThreshold(66.6f)
                .permittedNumberOfCallsInHalfOpenState(1)
                .waitDurationInOpenState(Duration.ofHours(1))
                .ignoreExceptions(IllegalArgumentException.class)
                .recordResult(result -> JUDGED.incrementAndGet() > 0 && "bad".equals(result))
                .build()));
  }

  private static RateLimiter limiter(String name, int permits) {
    return keep(
        RateLimiter.of(
            name,
            RateLimiterConfig.custom()
                .limitForPeriod(permits)
                .limitRefreshPeriod(Duration.ofHours(1))
                .timeoutDuration(Duration.ZERO)
                .build()));
  }

  private static Retry retry(String name) {
    return keep(
        Retry.of(
            name,
            RetryConfig.custom()
                .maxAttempts(3)
                .waitDuration(Duration.ofMillis(1))
                .retryOnResult("bad"::equals)
                .build()));
  }

  private static String fail() throws IOException {
    throw new IOException();
  }

  static Object early() {
    return DECORATED_EARLY.get();
  }

  static Object routed() {
    int unused = ROUTED.executeSupplier(() -> dependency("inside"));
    return dependency("outside");
  }

  static Object openAndRecover() {
    CircuitBreaker breaker = breaker("points");
    JUDGED.set(0);
    times(1, () -> breaker.executeSupplier(() -> Integer.parseInt("ignored")));
    times(1, () -> breaker.executeCallable(() -> "good"));
    times(1, () -> breaker.executeCallable(() -> "bad"));
    List<String> results = times(4, () -> breaker.executeCallable(Resilience4jCalls::fail));
    breaker.transitionToHalfOpenState();
    times(1, () -> breaker.executeCallable(() -> "good"));
    return results + " judged " + JUDGED;
  }

  static Object open() {
    CircuitBreaker breaker = breaker("down");
    breaker("forced").transitionToForcedOpenState();
    return times(4, () -> breaker.executeCallable(Resilience4jCalls::fail));
  }

  static Object limit() {
    RateLimiter bare = limiter("bare", 2);
    times(5, bare::acquirePermission);
    bare.changeLimitForPeriod(7);
    return keep(RateLimiter.ofDefaults("defaults")).acquirePermission();
  }

  static Object fill() throws Exception {
    Bulkhead slots =
        keep(Bulkhead.of("slots", BulkheadConfig.custom().maxConcurrentCalls(2).build()));
    times(3, slots::tryAcquirePermission);
    ThreadPoolBulkhead pool =
        keep(
            ThreadPoolBulkhead.of(
                "pool",
                ThreadPoolBulkheadConfig.custom()
                    .coreThreadPoolSize(1)
                    .maxThreadPoolSize(1)
                    .queueCapacity(1)
                    .build()));
    CountDownLatch started = new CountDownLatch(1);
    Callable<Object> held =
        () -> {
          dependency("pooled");
          started.countDown();
          return new CompletableFuture<>().get();
        };
    List<String> results = times(3, () -> pool.submit(held));
    started.await();
    return results;
  }

  static Object retry() {
    Retry retry = retry("again");
    times(1, () -> retry.executeCallable(() -> "good"));
    times(1, () -> retry.executeCallable(() -> "bad"));
    times(1, () -> retry.executeCallable(Resilience4jCalls::fail));
    Mono<String> failing = Mono.error(new IllegalStateException());
    return times(1, failing.transformDeferred(RetryOperator.of(retry))::block);
  }

  static Object timeOut() {
    TimeLimiter limiter =
        keep(
            TimeLimiter.of(
                "slow",
                io.github.resilience4j.timelimiter.TimeLimiterConfig.custom()
                    .timeoutDuration(Duration.ofMillis(5))
                    .build()));
    times(1, () -> limiter.executeFutureSupplier(() -> CompletableFuture.completedFuture(1)));
    return times(1, () -> limiter.executeFutureSupplier(CompletableFuture::new));
  }

  /** In the order that the annotations apply. */
  static Object stacked() {
    Bulkhead slots = keep(Bulkhead.ofDefaults("stacked"));
    Callable<Integer> call = Bulkhead.decorateCallable(slots, () -> dependency("stacked"));
    call = RateLimiter.decorateCallable(limiter("stacked", 2), call);
    call = CircuitBreaker.decorateCallable(keep(CircuitBreaker.ofDefaults("stacked")), call);
    return times(3, Retry.decorateCallable(retry("stacked"), call));
  }

  static Object nested() {
    RateLimiter inner = limiter("inner", 1);
    CircuitBreaker outer = breaker("outer");
    return times(2, () -> outer.executeCallable(() -> inner.executeCallable(() -> 1)));
  }

  static Object stage() throws Exception {
    return breaker("stage")
        .executeCompletionStage(() -> CompletableFuture.supplyAsync(() -> dependency("stage")))
        .thenApply(status -> dependency("later"))
        .toCompletableFuture()
        .get();
  }

  static Object reactive() {
    Mono<Integer> call =
        Mono.fromCallable(() -> dependency("mono"))
            .subscribeOn(Schedulers.boundedElastic())
            .transformDeferred(RateLimiterOperator.of(limiter("mono", 1)))
            .transformDeferred(CircuitBreakerOperator.of(breaker("mono")))
            .map(status -> dependency("downstream"));
    return times(2, call::block);
  }

  /** A publisher from outside Reactor has the request written into its subscriber's context. */
  @SuppressWarnings("UnnecessaryMethodReference") // The lambda hides that it is a Mono.
  static Object reactiveInARequest() {
    Mono<Integer> call =
        Mono.delay(Duration.ofMillis(1))
            .map(tick -> dependency("delayed"))
            .transformDeferred(CircuitBreakerOperator.of(breaker("inRequest")));
    return Mono.<Integer>from(subscriber -> call.subscribe(subscriber)).block();
  }

  /** Uses a copy of the library in a loader of its own, as a web application would. */
  static Object redeploy() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String jar : System.getProperty("java.class.path").split(java.io.File.pathSeparator, -1)) {
      jars.add(Path.of(jar).toUri().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(jars.toArray(new URL[0]), ClassLoader.getPlatformClassLoader())) {
      Class<?> type = loader.loadClass(CircuitBreaker.class.getName());
      Object breaker = type.getMethod("ofDefaults", String.class).invoke(null, "redeployed");
      Service.watch(loader);
      return type.getMethod("executeSupplier", Supplier.class)
          .invoke(breaker, (Supplier<String>) () -> "ran");
    }
  }

  static Object manyNames() {
    for (int i = 0; i < 520; i++) {
      CircuitBreaker.ofDefaults("tenant-" + i).executeRunnable(() -> {});
    }
    return dependency("last");
  }
}
