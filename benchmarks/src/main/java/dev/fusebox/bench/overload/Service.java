package dev.fusebox.bench.overload;

import java.util.concurrent.CompletableFuture;

/** Something with a capacity, behind a limit. */
interface Service {
  /** Starts a call without blocking. The future fails if the call is refused. */
  CompletableFuture<?> call(boolean critical);

  /** The same work behind another limit, for the compiler to warm up on. */
  CompletableFuture<?> warmUp();

  void setWorkers(int workers) throws Exception;

  /** How long a worker has really taken for a call, on average. */
  double meanCallNanos();

  /** The p99 of the work alone, which no measured p99 can be below. */
  double idleP99Nanos();
}
