package dev.fusebox.bench;

import dev.fusebox.Timeout;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import org.openjdk.jmh.annotations.Benchmark;

/** A timeout that could interrupt a blocking body, and does not fire. */
@Comparison(
    suite = "guards",
    title = "Timeout that does not fire",
    goals = {
      @Goal(aim = Aim.FASTER, times = 5, peer = "failsafe"),
      @Goal(aim = Aim.FASTER, times = 5, peer = "resilience4j")
    })
public class TimeoutAlone {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @Timeout("10s")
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
  public long resilience4j(Resilience4jCore peer, Work work) throws Exception {
    long input = work.next();
    return peer.record(System.nanoTime(), peer.withTimeout(() -> Work.body(input)));
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(FailsafePolicies peer, Work work) {
    return peer.run(peer.timing, work.next());
  }
}
