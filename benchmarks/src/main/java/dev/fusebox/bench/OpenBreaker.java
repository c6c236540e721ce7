package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Outcome;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** What each call costs during an outage: refused by the breaker, and answered by the fallback. */
@Comparison(
    suite = "open",
    title = "Open breaker to fallback",
    goals = @Goal(aim = Aim.FASTER, times = 3, peer = "resilience4j"))
public class OpenBreaker {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    @RateLimited(Work.RATE)
    @CircuitBreaker(openFor = "1h")
    @Fallback("fallback")
    protected long call(long input) {
      if (input < 0) {
        throw new IllegalStateException("the dependency is down");
      }
      return Work.body(input);
    }

    long fallback() {
      return Work.FALLBACK;
    }

    @Override
    protected Outcome outcome() {
      return Outcome.OPEN;
    }

    @Override
    protected void prepare(Instance agent) {
      for (int i = 0; i < 10; i++) {
        call(-1);
      }
    }
  }

  /** Resilience4j with its breaker open. */
  public static class OpenResilience4j extends Resilience4jCore {
    @Setup
    public void open() {
      breaker.transitionToOpenStateFor(Duration.ofHours(1));
    }
  }

  /** Failsafe with its breaker open. */
  public static class OpenFailsafe extends FailsafePolicies {
    @Setup
    public void open() {
      breaker.open();
    }
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME + ", stack traces off")
  public long resilience4j(OpenResilience4j peer, Work work) {
    return peer.guarded(Work::body, work.next());
  }

  @Benchmark
  @Contender(FailsafePolicies.NAME)
  public long failsafe(OpenFailsafe peer, Work work) {
    return peer.run(peer.guarded, work.next());
  }
}
