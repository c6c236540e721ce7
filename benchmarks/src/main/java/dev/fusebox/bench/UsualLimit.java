package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * {@link GuardedCall} under a rate that people really set, which is too low for threads to take
 * permits in batches. So each call writes the limiter's one counter, as each of a peer's does. The
 * burst is huge only so that every measured call is admitted. The peers keep their high limits,
 * since they take permits in the same way at any rate.
 */
@Comparison(
    suite = "call",
    title = "Limiter of 10,000/s + breaker + fallback",
    threads = {1, 2},
    goals = {
      @Goal(aim = Aim.FASTER, times = 2, threads = 1),
      @Goal(aim = Aim.FASTER, times = 3, threads = 2),
      @Goal(aim = Aim.NO_ALLOCATION)
    })
public class UsualLimit {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @RateLimited(value = "10000/s", burst = 2_000_000_000)
    @CircuitBreaker
    @Fallback("fallback")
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
  public long resilience4j(Resilience4jCore peer, Work work) {
    return peer.guarded(Work::body, work.next());
  }

  @Benchmark
  @Contender(SentinelRules.NAME)
  public long sentinel(GuardedCall.OneResource peer, Work work) {
    return peer.guarded("bench", Work::body, work.next());
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(FailsafePolicies peer, Work work) {
    return peer.run(peer.guarded, work.next());
  }
}
