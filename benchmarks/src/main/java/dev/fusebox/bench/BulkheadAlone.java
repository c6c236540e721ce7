package dev.fusebox.bench;

import dev.fusebox.Bulkhead;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import org.openjdk.jmh.annotations.Benchmark;

/** A semaphore bulkhead with free slots. */
@Comparison(
    suite = "guards",
    title = "Bulkhead",
    goals = @Goal(aim = Aim.FASTER_OR_NEAR_FLOOR, times = 2))
public class BulkheadAlone {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @Bulkhead(Work.SLOTS)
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
    long result = peer.ifAdmitted(peer.bulkhead.tryAcquirePermission(), work.next());
    peer.bulkhead.onComplete();
    return result;
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(FailsafePolicies peer, Work work) {
    long result = peer.ifAdmitted(peer.bulkhead.tryAcquirePermit(), work.next());
    peer.bulkhead.releasePermit();
    return result;
  }
}
