package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Key;
import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;

/** A closed breaker for each of ten keys. */
@Comparison(
    suite = "keys",
    title = "Per-key breakers, 10 keys",
    goals = @Goal(aim = Aim.FASTER_OR_NEAR_FLOOR, times = 2))
public class KeyedBreaker {
  private static final String[] HOSTS =
      IntStream.range(0, 10).mapToObj(i -> "host-" + i).toArray(String[]::new);

  private static String host(long input) {
    return HOSTS[(int) (input % HOSTS.length)];
  }

  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @CircuitBreaker(per = "host", maxOpenFor = "5m")
    long forHost(@Key("host") String host, long input) {
      return Work.body(input);
    }

    @Override
    protected long call(long input) {
      return forHost(host(input), input);
    }
  }

  /** Resilience4j's registry, which has no bound. */
  public static class Registry extends Timed {
    final CircuitBreakerRegistry breakers = CircuitBreakerRegistry.of(Resilience4jCore.BREAKER);
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(Registry peer, Work work) {
    long input = work.next();
    var breaker = peer.breakers.circuitBreaker(host(input));
    breaker.acquirePermission();
    long start = System.nanoTime();
    long result = Work.body(input);
    breaker.onSuccess(peer.record(start), TimeUnit.NANOSECONDS);
    return result;
  }
}
