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
import reactor.core.publisher.Mono;

/** A method that returns a {@link Mono}, with one subscription for each call. */
@Comparison(
    suite = "async",
    title = "Limiter + breaker + fallback on a Mono",
    warmUp = 2,
    goals = {@Goal(aim = Aim.FASTER, times = 2), @Goal(aim = Aim.ADDS_LESS, times = 2)})
public class OnMono {
  /** Hidden, so that Reactor cannot work it out without subscribing. */
  private static Mono<Long> body(long input) {
    return Mono.just(Work.body(input)).hide();
  }

  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @RateLimited(Work.RATE)
    @CircuitBreaker
    @Fallback("fallback")
    Mono<Long> later(long input) {
      return body(input);
    }

    Mono<Long> fallback() {
      return Mono.just(Work.FALLBACK);
    }

    @Override
    protected long call(long input) {
      return later(input).block();
    }
  }

  @Benchmark
  @Contender(Work.FLOOR)
  public long floor(Work work) {
    long start = System.nanoTime();
    return body(work.next()).block() + System.nanoTime() - start;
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
            .block();
    return peer.record(start, last);
  }
}
