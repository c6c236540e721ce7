package dev.fusebox.bench;

import dev.fusebox.Timeout;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A timeout that does not fire, on a future that completes after its method has returned. */
@Comparison(
    suite = "async",
    title = "Timeout on a CompletionStage",
    warmUp = 2,
    goals = @Goal(aim = Aim.FASTER, times = 2))
public class TimeoutOnStage {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Timeout("10s")
    CompletionStage<Long> later(CompletableFuture<Long> reply) {
      return reply;
    }

    @Override
    protected long call(long input) {
      CompletableFuture<Long> reply = new CompletableFuture<>();
      return OnStage.finish(later(reply), reply, input);
    }
  }

  /** The scheduler that Resilience4j's time limiter needs. */
  public static class Scheduled extends Resilience4jCore {
    private final ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1);

    @Setup
    public void forgetCancelledTasks() {
      scheduler.setRemoveOnCancelPolicy(true);
    }

    @TearDown
    public void stopScheduler() {
      scheduler.shutdownNow();
    }
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(Scheduled peer, Work work) {
    long start = System.nanoTime();
    CompletableFuture<Long> reply = new CompletableFuture<>();
    CompletionStage<Long> timed =
        peer.timeLimiter.executeCompletionStage(peer.scheduler, () -> reply);
    return peer.record(start, OnStage.finish(timed, reply, work.next()));
  }
}
