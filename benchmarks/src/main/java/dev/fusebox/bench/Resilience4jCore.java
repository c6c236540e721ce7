package dev.fusebox.bench;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Resilience4j at its fastest: called directly, with no decorators and no stack traces, and with
 * one pair of clock readings for both the breaker and the histogram.
 */
public class Resilience4jCore extends Timed {
  static final String NAME = "Resilience4j core";

  static final RateLimiterConfig LIMITER =
      RateLimiterConfig.custom()
          .limitForPeriod(Work.PER_SECOND)
          .limitRefreshPeriod(Duration.ofSeconds(1))
          .timeoutDuration(Duration.ZERO)
          .build();

  static final CircuitBreakerConfig BREAKER =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(100)
          .minimumNumberOfCalls(10)
          .writableStackTraceEnabled(false)
          .build();

  final RateLimiter limiter = RateLimiter.of("bench", LIMITER);
  final CircuitBreaker breaker = CircuitBreaker.of("bench", BREAKER);
  final Retry retry = Retry.ofDefaults("bench");
  final Bulkhead bulkhead =
      Bulkhead.of("bench", BulkheadConfig.custom().maxConcurrentCalls(Work.SLOTS).build());

  final TimeLimiter timeLimiter = TimeLimiter.of(Duration.ofSeconds(10));
  private final ExecutorService pool = Executors.newCachedThreadPool();

  /** Limiter, breaker and fallback around a body. */
  final long guarded(LongUnaryOperator body, long input) {
    try {
      breaker.acquirePermission();
      RateLimiter.waitForPermission(limiter);
      long start = System.nanoTime();
      long result = body.applyAsLong(input);
      breaker.onSuccess(record(start), TimeUnit.NANOSECONDS);
      return result;
    } catch (CallNotPermittedException e) {
      return Work.FALLBACK;
    }
  }

  /** Its time limiter can end only a future, so a blocking body has to run on another thread. */
  final long withTimeout(Callable<Long> body) throws Exception {
    return timeLimiter.executeFutureSupplier(() -> pool.submit(body));
  }

  @TearDown
  public void stopThreads() {
    pool.shutdownNow();
  }
}
