package dev.fusebox.bench;

import com.google.common.util.concurrent.RateLimiter;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;

/** A limiter that admits, in each algorithm. */
@Comparison(
    suite = "limiter",
    title = "Limiter",
    goals = @Goal(aim = Aim.FASTER_OR_NEAR_FLOOR, times = 2))
public class LimiterAlone {
  /** A token bucket under the agent. */
  public static class TokenBucket extends UnderAgent {
    @Override
    @RateLimited(value = Work.RATE, algorithm = Algorithm.TOKEN_BUCKET)
    protected long call(long input) {
      return Work.body(input);
    }
  }

  /** A sliding window under the agent. */
  public static class SlidingWindow extends UnderAgent {
    @Override
    @RateLimited(value = Work.RATE, algorithm = Algorithm.SLIDING_WINDOW)
    protected long call(long input) {
      return Work.body(input);
    }
  }

  /** A fixed window under the agent. */
  public static class FixedWindow extends UnderAgent {
    @Override
    @RateLimited(value = Work.RATE, algorithm = Algorithm.FIXED_WINDOW)
    protected long call(long input) {
      return Work.body(input);
    }
  }

  /** A leaky bucket under the agent. */
  public static class LeakyBucket extends UnderAgent {
    @Override
    @RateLimited(value = Work.RATE, algorithm = Algorithm.LEAKY_BUCKET)
    protected long call(long input) {
      return Work.body(input);
    }
  }

  /** The limiters of libraries that have nothing else. */
  public static class Others extends Timed {
    final Bucket bucket4j = newBucket();
    final RateLimiter guava = RateLimiter.create(Work.PER_SECOND);
  }

  static Bucket newBucket() {
    return Bucket.builder()
        .addLimit(
            limit ->
                limit
                    .capacity(Work.PER_SECOND)
                    .refillGreedy(Work.PER_SECOND, Duration.ofSeconds(1)))
        .build();
  }

  @Benchmark
  @Contender("Fusebox, token bucket")
  public long fuseboxTokenBucket(TokenBucket guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender("Fusebox, sliding window")
  public long fuseboxSlidingWindow(SlidingWindow guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender("Fusebox, fixed window")
  public long fuseboxFixedWindow(FixedWindow guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender("Fusebox, leaky bucket")
  public long fuseboxLeakyBucket(LeakyBucket guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(Resilience4jCore peer, Work work) {
    return peer.ifAdmitted(peer.limiter.acquirePermission(), work.next());
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(FailsafePolicies peer, Work work) {
    return peer.ifAdmitted(peer.limiter.tryAcquirePermit(), work.next());
  }

  @Benchmark
  @Contender("Bucket4j")
  public long bucket4j(Others peer, Work work) {
    return peer.ifAdmitted(peer.bucket4j.tryConsume(1), work.next());
  }

  @Benchmark
  @Contender("Guava")
  public long guava(Others peer, Work work) {
    return peer.ifAdmitted(peer.guava.tryAcquire(), work.next());
  }
}
