package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import io.github.resilience4j.reactor.ratelimiter.operator.RateLimiterOperator;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** A method that returns a {@link Flux} of 1,000 elements, with one subscription for each call. */
@Comparison(
    suite = "async",
    title = "Limiter + breaker + fallback on a Flux of 1,000",
    warmUp = 2,
    goals = {@Goal(aim = Aim.FASTER, times = 2), @Goal(aim = Aim.ADDS_LESS, times = 2)})
public class OnFlux {
  /** Hidden, so that Reactor cannot work it out without subscribing. */
  private static Flux<Long> body(long input) {
    return Flux.range(0, 1_000).map(i -> Work.body(input + i)).hide();
  }

  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @RateLimited(Work.RATE)
    @CircuitBreaker
    @Fallback("fallback")
    Flux<Long> later(long input) {
      return body(input);
    }

    Flux<Long> fallback() {
      return Flux.just(Work.FALLBACK);
    }

    @Override
    protected long call(long input) {
      return later(input).blockLast();
    }
  }

  @Benchmark
  @Contender(Work.FLOOR)
  public long floor(Work work) {
    long start = System.nanoTime();
    return body(work.next()).blockLast() + System.nanoTime() - start;
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender("Resilience4j's operators")
  public long resilience4j(Resilience4jCore peer, Work work) {
    long start = System.nanoTime();
    long last =
        body(work.next())
            .transformDeferred(RateLimiterOperator.of(peer.limiter))
            .transformDeferred(CircuitBreakerOperator.of(peer.breaker))
            .onErrorReturn(Work.FALLBACK)
            .blockLast();
    return peer.record(start, last);
  }
}
