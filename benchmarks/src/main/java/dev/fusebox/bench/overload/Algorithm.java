package dev.fusebox.bench.overload;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.AbstractPartitionedLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;

/** The contenders. Each has a ceiling of 1,000, and otherwise its defaults. */
enum Algorithm {
  FUSEBOX("Fusebox"),
  /** With its floor lowered to 2, since its default of 20 is above most of these capacities. */
  GRADIENT2("Gradient2"),
  VEGAS("Vegas");

  static final int CEILING = 1_000;

  final String title;

  Algorithm(String title) {
    this.title = title;
  }

  private static final class Partitions
      extends AbstractPartitionedLimiter.Builder<Partitions, Boolean> {
    @Override
    protected Partitions self() {
      return this;
    }
  }

  /** A new limiter of Netflix's, whose argument says whether a call is critical. */
  Limiter<Boolean> netflix(boolean priorities) {
    Limit limit =
        this == VEGAS
            ? VegasLimit.newBuilder().maxConcurrency(CEILING).build()
            : Gradient2Limit.newBuilder().minLimit(2).maxConcurrency(CEILING).build();
    return priorities
        ? new Partitions()
            .partitionResolver(critical -> critical ? "critical" : "low")
            .partition("critical", 0.9)
            .partition("low", 0.1)
            .limit(limit)
            .build()
        : SimpleLimiter.newBuilder().limit(limit).build();
  }
}
