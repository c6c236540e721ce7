package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** The common case: a limiter, a closed breaker and a fallback, with the latency recorded. */
@Comparison(
    suite = "call",
    title = "Limiter + breaker + fallback",
    threads = {1, 2, 64},
    goals = {
      @Goal(aim = Aim.FASTER, times = 2),
      @Goal(aim = Aim.FASTER, times = 3),
      @Goal(aim = Aim.FASTER, times = 20, peer = "annotations", threads = 1),
      @Goal(aim = Aim.NEAR_FLOOR, times = 1.25),
      @Goal(aim = Aim.NO_ALLOCATION)
    })
public class GuardedCall {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @RateLimited(Work.RATE)
    @CircuitBreaker
    @Fallback("fallback")
    protected long call(long input) {
      return Work.body(input);
    }

    long fallback() {
      return Work.FALLBACK;
    }
  }

  /** Sentinel with one resource. */
  public static class OneResource extends SentinelRules {
    @Setup
    public void load() {
      protect(List.of("bench"));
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
  @Contender("Resilience4j annotations")
  @Warmup(iterations = 10)
  public long annotations(SpringAnnotations peer, Work work) {
    return peer.service.call(work.next());
  }

  @Benchmark
  @Contender(SentinelRules.NAME)
  public long sentinel(OneResource peer, Work work) {
    return peer.guarded("bench", Work::body, work.next());
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(FailsafePolicies peer, Work work) {
    return peer.run(peer.guarded, work.next());
  }
}
