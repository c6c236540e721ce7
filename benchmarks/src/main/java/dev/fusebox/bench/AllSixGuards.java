package dev.fusebox.bench;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import java.util.concurrent.Callable;
import org.openjdk.jmh.annotations.Benchmark;

/** Fallback, retry, breaker, limiter, timeout and bulkhead on one method. */
@Comparison(suite = "mixed", title = "All six guards", goals = @Goal(aim = Aim.FASTER, times = 3))
public class AllSixGuards {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @RateLimited(Work.RATE)
    @CircuitBreaker
    @Fallback("fallback")
    @Retry
    @Timeout("10s")
    @Bulkhead(Work.SLOTS)
    protected long call(long input) {
      return Work.body(input);
    }

    long fallback() {
      return Work.FALLBACK;
    }
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(Resilience4jCore peer, Work work) throws Exception {
    long input = work.next();
    Callable<Long> isolated = () -> peer.bulkhead.executeSupplier(() -> Work.body(input));
    Callable<Long> limited = () -> peer.limiter.executeCallable(() -> peer.withTimeout(isolated));
    return peer.record(
        System.nanoTime(), peer.retry.executeCallable(() -> peer.breaker.executeCallable(limited)));
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(FailsafePolicies peer, Work work) {
    return peer.run(peer.allSix, work.next());
  }
}
