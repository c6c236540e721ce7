package dev.fusebox.bench;

import dev.failsafe.Bulkhead;
import dev.failsafe.CircuitBreaker;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.Fallback;
import dev.failsafe.RateLimiter;
import dev.failsafe.RetryPolicy;
import dev.failsafe.Timeout;
import java.time.Duration;
import java.util.List;

/** Failsafe's policies, with each executor built once. A lone guard is used without an executor. */
public class FailsafePolicies extends Timed {
  static final String NAME = "Failsafe";

  final RateLimiter<Long> limiter =
      RateLimiter.<Long>burstyBuilder(Work.PER_SECOND, Duration.ofSeconds(1)).build();
  final CircuitBreaker<Long> breaker =
      CircuitBreaker.<Long>builder()
          .withFailureThreshold(50, 100)
          .withDelay(Duration.ofHours(1))
          .build();
  final Bulkhead<Long> bulkhead = Bulkhead.of(Work.SLOTS);

  private final Fallback<Long> fallback = Fallback.of(Work.FALLBACK);
  private final RetryPolicy<Long> retry = RetryPolicy.ofDefaults();
  private final Timeout<Long> timeout =
      Timeout.<Long>builder(Duration.ofSeconds(10)).withInterrupt().build();

  final FailsafeExecutor<Long> guarded = Failsafe.with(List.of(fallback, breaker, limiter));
  final FailsafeExecutor<Long> retrying = Failsafe.with(List.of(retry));
  final FailsafeExecutor<Long> timing = Failsafe.with(List.of(timeout));
  final FailsafeExecutor<Long> allSix =
      Failsafe.with(List.of(fallback, retry, breaker, limiter, timeout, bulkhead));

  final long run(FailsafeExecutor<Long> executor, long input) {
    return record(System.nanoTime(), executor.get(() -> Work.body(input)));
  }
}
