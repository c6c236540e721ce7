package dev.fusebox.bench.overload;

import com.netflix.concurrency.limits.Limiter;
import dev.fusebox.Bulkhead;
import dev.fusebox.Priority;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/**
 * A pool of threads with an unbounded queue. Each call sleeps for its time, give or take 40%, so
 * that calls of 25 ms have a p99 of 35 ms.
 */
final class SleepingService implements Service {
  private static final double SPREAD = 0.4;

  private final Exception refused = new RejectedExecutionException();
  private final Scenario scenario;
  private final ThreadPoolExecutor pool;
  private final LongAdder calls = new LongAdder();
  private final LongAdder busyNanos = new LongAdder();

  /** Both are null for Fusebox, whose limits are the annotations. */
  private final Limiter<Boolean> limiter;

  private final Limiter<Boolean> warmUpLimiter;

  SleepingService(Scenario scenario, Algorithm algorithm) {
    this.scenario = scenario;
    boolean own = algorithm == Algorithm.FUSEBOX;
    limiter = own ? null : algorithm.netflix(scenario == Scenario.PRIORITIES);
    warmUpLimiter = own ? null : algorithm.netflix(scenario == Scenario.PRIORITIES);
    int workers = scenario.workers;
    pool =
        new ThreadPoolExecutor(workers, workers, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    pool.prestartAllCoreThreads();
  }

  @Override
  public CompletableFuture<?> call(boolean critical) {
    if (limiter != null) {
      return limited(limiter, critical, scenario.callNanos);
    } else if (scenario == Scenario.PRIORITIES) {
      return critical ? critical() : low();
    }
    return guarded();
  }

  @Override
  public CompletableFuture<?> warmUp() {
    return limiter != null
        ? limited(warmUpLimiter, false, Trial.WARM_UP_CALL_NANOS)
        : guardedWarmUp();
  }

  @Bulkhead(value = Algorithm.CEILING, adaptive = true)
  CompletableFuture<Void> guarded() {
    return submit(scenario.callNanos);
  }

  @Bulkhead(value = Algorithm.CEILING, adaptive = true)
  CompletableFuture<Void> guardedWarmUp() {
    return submit(Trial.WARM_UP_CALL_NANOS);
  }

  @Bulkhead(value = Algorithm.CEILING, adaptive = true, name = "service")
  @Priority(Priority.Level.CRITICAL)
  CompletableFuture<Void> critical() {
    return submit(scenario.callNanos);
  }

  @Bulkhead(value = Algorithm.CEILING, adaptive = true, name = "service")
  @Priority(Priority.Level.LOW)
  CompletableFuture<Void> low() {
    return submit(scenario.callNanos);
  }

  private CompletableFuture<Void> limited(Limiter<Boolean> limit, boolean critical, long nanos) {
    return limit
        .acquire(critical)
        .map(permit -> submit(nanos).thenRun(permit::onSuccess))
        .orElseGet(() -> CompletableFuture.failedFuture(refused));
  }

  private CompletableFuture<Void> submit(long meanNanos) {
    return CompletableFuture.runAsync(
        () -> {
          long start = System.nanoTime();
          double factor = 1 + ThreadLocalRandom.current().nextDouble(-SPREAD, SPREAD);
          Trial.sleepUntil(start + (long) (meanNanos * factor));
          if (meanNanos == scenario.callNanos) {
            calls.increment();
            busyNanos.add(System.nanoTime() - start);
          }
        },
        pool);
  }

  /** A worker that is taken away finishes its call first. */
  @Override
  public void setWorkers(int workers) {
    if (workers < pool.getCorePoolSize()) {
      pool.setCorePoolSize(workers);
      pool.setMaximumPoolSize(workers);
    } else {
      pool.setMaximumPoolSize(workers);
      pool.setCorePoolSize(workers);
    }
  }

  @Override
  public double meanCallNanos() {
    return busyNanos.doubleValue() / calls.doubleValue();
  }

  @Override
  public double idleP99Nanos() {
    return scenario.callNanos * (1 + 0.98 * SPREAD);
  }
}
