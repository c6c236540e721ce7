package dev.fusebox.bench;

import dev.fusebox.bench.OnSuspend.Coroutine;
import dev.fusebox.bench.OnSuspend.Guarded;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import org.openjdk.jmh.annotations.Benchmark;

/** As {@link OnSuspend}, but the function has its result at once, as on a cache's hit. */
@Comparison(
    suite = "async",
    title = "Limiter + breaker + fallback on a suspend function that does not suspend",
    warmUp = 2,
    goals = {@Goal(aim = Aim.FASTER, times = 2), @Goal(aim = Aim.ADDS_LESS, times = 2)})
public class OnSuspendAtOnce {
  @Benchmark
  @Contender(Work.FLOOR)
  public long floor(Coroutine coroutine, Work work) {
    return OnSuspend.callBare(coroutine.suspending(false), work.next());
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Coroutine coroutine, Work work) {
    return guarded.call(coroutine.suspending(false), work.next());
  }

  @Benchmark
  @Contender("Resilience4j's Kotlin functions")
  public long resilience4j(Resilience4jCore peer, Coroutine coroutine, Work work) {
    return OnSuspend.callPeer(peer, coroutine.suspending(false), work.next());
  }
}
