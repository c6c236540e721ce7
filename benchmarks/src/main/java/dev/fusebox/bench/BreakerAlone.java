package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;

/** A closed breaker over a window of 100 calls. */
@Comparison(
    suite = "guards",
    title = "Breaker",
    goals = @Goal(aim = Aim.FASTER_OR_NEAR_FLOOR, times = 2))
public class BreakerAlone {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @CircuitBreaker
    protected long call(long input) {
      return Work.body(input);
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
    peer.breaker.acquirePermission();
    long start = System.nanoTime();
    long result = Work.body(work.next());
    peer.breaker.onSuccess(peer.record(start), TimeUnit.NANOSECONDS);
    return result;
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(FailsafePolicies peer, Work work) {
    long result = peer.ifAdmitted(peer.breaker.tryAcquirePermit(), work.next());
    peer.breaker.recordSuccess();
    return result;
  }
}
