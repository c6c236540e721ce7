package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import io.github.resilience4j.ratelimiter.RateLimiter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;

/** A method whose future completes after it has returned, on the same thread. */
@Comparison(
    suite = "async",
    title = "Limiter + breaker + fallback on a CompletionStage",
    goals = {@Goal(aim = Aim.FASTER, times = 2), @Goal(aim = Aim.ADDS_LESS, times = 2)})
public class OnStage {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @RateLimited(Work.RATE)
    @CircuitBreaker
    @Fallback("fallback")
    CompletionStage<Long> later(CompletableFuture<Long> reply) {
      return reply;
    }

    CompletionStage<Long> fallback() {
      return CompletableFuture.completedFuture(Work.FALLBACK);
    }

    @Override
    protected long call(long input) {
      CompletableFuture<Long> reply = new CompletableFuture<>();
      return finish(later(reply), reply, input);
    }
  }

  @Benchmark
  @Contender(Work.FLOOR)
  public long floor(Work work) {
    CompletableFuture<Long> reply = new CompletableFuture<>();
    long start = System.nanoTime();
    // Nothing can learn when a future completes without adding a stage to it.
    CompletionStage<Long> timed =
        reply.handle((value, failure) -> System.nanoTime() - start < 0 ? null : value);
    return finish(timed, reply, work.next());
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(Resilience4jCore peer, Work work) {
    CompletableFuture<Long> reply = new CompletableFuture<>();
    peer.breaker.acquirePermission();
    RateLimiter.waitForPermission(peer.limiter);
    long start = System.nanoTime();
    CompletionStage<Long> guarded =
        reply.handle(
            (value, failure) -> {
              peer.breaker.onSuccess(peer.record(start), TimeUnit.NANOSECONDS);
              return failure == null ? value : Long.valueOf(Work.FALLBACK);
            });
    return finish(guarded, reply, work.next());
  }

  static long finish(CompletionStage<Long> guarded, CompletableFuture<Long> reply, long input) {
    reply.complete(Work.body(input));
    return guarded.toCompletableFuture().join();
  }
}
