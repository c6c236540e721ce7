package dev.fusebox.bench;

import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.bench.run.Contender;
import io.github.bucket4j.Bucket;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Per-key limits, over keys that come in a scattered order. */
public final class PerKey {
  static final int MOST_KEYS = 1_000_000;

  private PerKey() {}

  /** The keys, as many as the comparison's surroundings say. */
  private static final class Keys {
    private static final int STRIDE = 7_919;
    private static final String[] ALL =
        IntStream.range(0, Integer.getInteger("bench.keys"))
            .mapToObj(i -> "user-" + i)
            .toArray(String[]::new);

    static String at(long input) {
      return ALL[(int) (input * STRIDE % ALL.length)];
    }
  }

  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @RateLimited(value = Work.RATE, per = "user", maxKeys = MOST_KEYS)
    long forUser(@Key("user") String user, long input) {
      return Work.body(input);
    }

    @Override
    protected long call(long input) {
      return forUser(Keys.at(input), input);
    }
  }

  /** A bucket for each key, in a cache with the same bound. */
  public static class Buckets extends Timed {
    private final LoadingCache<String, Bucket> buckets =
        Caffeine.newBuilder().maximumSize(MOST_KEYS).build(key -> LimiterAlone.newBucket());

    long call(long input) {
      return ifAdmitted(buckets.get(Keys.at(input)).tryConsume(1), input);
    }
  }

  /** Sentinel's per-parameter limit, which remembers only its most recent 4,000 keys. */
  public static class Parameters extends SentinelRules {
    @Setup
    public void load() {
      limitEachKey();
    }

    long call(long input) throws BlockException {
      return keyed(Keys.at(input), input);
    }
  }

  /** The contenders, which each number of keys inherits. */
  public abstract static class Contenders {
    @Benchmark
    @Contender(Work.FLOOR)
    public long floor(Work work, Blackhole sink) {
      long input = work.next();
      sink.consume(Keys.at(input));
      long start = System.nanoTime();
      sink.consume(Work.body(input));
      return System.nanoTime() - start;
    }

    @Benchmark
    @Contender("Fusebox")
    public long fusebox(Guarded guarded, Work work) {
      return guarded.call(work.next());
    }

    @Benchmark
    @Contender("Bucket4j in Caffeine")
    public long bucket4j(Buckets peer, Work work) {
      return peer.call(work.next());
    }

    @Benchmark
    @Contender("Sentinel, per parameter")
    public long sentinel(Parameters peer, Work work) throws BlockException {
      return peer.call(work.next());
    }
  }
}
