package dev.fusebox.bench;

import com.google.common.util.concurrent.RateLimiter;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;

/** A limiter with a warm-up, which admits. */
@Comparison(
    suite = "limiter",
    title = "Limiter with a warm-up",
    goals = @Goal(aim = Aim.FASTER_OR_NEAR_FLOOR, times = 2))
public class WarmingLimiter {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @RateLimited(value = Work.RATE, warmUp = "1s")
    protected long call(long input) {
      return Work.body(input);
    }
  }

  /** It counts in microseconds and saves up no burst, so only an endless rate admits every call. */
  public static class Guava extends Timed {
    final RateLimiter limiter = RateLimiter.create(Double.MAX_VALUE, Duration.ofSeconds(1));
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender("Guava")
  public long guava(Guava peer, Work work) {
    return peer.ifAdmitted(peer.limiter.tryAcquire(), work.next());
  }
}
