package dev.fusebox.bench;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.fusebox.Bulkhead;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import java.util.Optional;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** An adaptive limit on calls at once, with free slots. */
@Comparison(
    suite = "guards",
    title = "Adaptive bulkhead",
    threads = {1, 2},
    goals = {@Goal(aim = Aim.FASTER, times = 2), @Goal(aim = Aim.NO_ALLOCATION)})
public class AdaptiveBulkhead {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @Bulkhead(value = Work.SLOTS, adaptive = true)
    protected long call(long input) {
      return Work.body(input);
    }
  }

  /** Netflix's concurrency-limits, with its defaults. */
  @State(Scope.Benchmark)
  public static class Netflix {
    final Limiter<Void> gradient2 = limiter(Gradient2Limit.newDefault());
    final Limiter<Void> vegas = limiter(VegasLimit.newDefault());

    private static Limiter<Void> limiter(Limit limit) {
      return SimpleLimiter.newBuilder().limit(limit).build();
    }
  }

  /** Calls of nanoseconds can drive Vegas to refuse. A refusal is cheaper, which favours it. */
  private static long limited(Limiter<Void> limiter, long input) {
    Optional<Limiter.Listener> permit = limiter.acquire(null);
    if (permit.isEmpty()) {
      return Work.FALLBACK;
    }
    long result = Work.body(input);
    permit.get().onSuccess();
    return result;
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender("Netflix Gradient2")
  public long gradient2(Netflix peer, Work work) {
    return limited(peer.gradient2, work.next());
  }

  @Benchmark
  @Contender("Netflix Vegas")
  public long vegas(Netflix peer, Work work) {
    return limited(peer.vegas, work.next());
  }
}
