package dev.fusebox.bench;

import dev.fusebox.Retry;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import io.github.resilience4j.retry.RetryConfig;
import org.openjdk.jmh.annotations.Benchmark;

/** A retry that judges each result, and finds the first one good. */
@Comparison(
    suite = "guards",
    title = "Retry that judges results",
    goals = @Goal(aim = Aim.FASTER_OR_NEAR_FLOOR, times = 2))
public class RetryOnResult {
  private static boolean isBad(long result) {
    return result == Long.MIN_VALUE;
  }

  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @Retry(failWhen = "failed", maxDuration = "10s")
    protected long call(long input) {
      return Work.body(input);
    }

    boolean failed(long result) {
      return isBad(result);
    }
  }

  /** Resilience4j's retry with a result predicate. */
  public static class Judging extends Timed {
    final io.github.resilience4j.retry.Retry retry =
        io.github.resilience4j.retry.Retry.of(
            "bench", RetryConfig.<Long>custom().retryOnResult(RetryOnResult::isBad).build());
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(Judging peer, Work work) {
    long input = work.next();
    return peer.record(System.nanoTime(), peer.retry.executeSupplier(() -> Work.body(input)));
  }
}
