package dev.fusebox.bench;

import dev.fusebox.Retry;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import org.openjdk.jmh.annotations.Benchmark;

/** A retry whose first attempt succeeds. */
@Comparison(
    suite = "guards",
    title = "Retry",
    goals = @Goal(aim = Aim.FASTER_OR_NEAR_FLOOR, times = 2))
public class RetryAlone {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @Retry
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
    long input = work.next();
    return peer.record(System.nanoTime(), peer.retry.executeSupplier(() -> Work.body(input)));
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(FailsafePolicies peer, Work work) {
    return peer.run(peer.retrying, work.next());
  }
}
