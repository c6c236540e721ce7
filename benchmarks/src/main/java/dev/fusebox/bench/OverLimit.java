package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Outcome;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** What each call costs under overload: refused by the limiter, and answered by the fallback. */
@Comparison(
    suite = "open",
    title = "Refused by the limiter, to a fallback",
    goals = @Goal(aim = Aim.FASTER, times = 2))
public class OverLimit {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @RateLimited("1/h")
    @CircuitBreaker
    @Fallback("fallback")
    protected long call(long input) {
      return Work.body(input);
    }

    long fallback() {
      return Work.FALLBACK;
    }

    @Override
    protected Outcome outcome() {
      return Outcome.LIMITED;
    }

    @Override
    protected void prepare(Instance agent) {
      call(0);
    }
  }

  /** Resilience4j with its one permit spent. */
  public static class Spent extends Resilience4jCore {
    private final RateLimiter spent =
        RateLimiter.of(
            "spent",
            RateLimiterConfig.from(LIMITER)
                .limitForPeriod(1)
                .limitRefreshPeriod(Duration.ofHours(1))
                .build());

    @Setup
    public void spend() {
      spent.acquirePermission();
    }
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  /** It is asked directly, and so builds no exception. The fallback is timed, as Fusebox's is. */
  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(Spent peer) {
    peer.breaker.acquirePermission();
    if (peer.spent.acquirePermission()) {
      throw new IllegalStateException("the limiter had a permit left");
    }
    peer.breaker.releasePermission();
    return peer.record(System.nanoTime(), Work.FALLBACK);
  }
}
