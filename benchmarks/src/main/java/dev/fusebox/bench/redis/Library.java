package dev.fusebox.bench.redis;

import dev.fusebox.Fallback;
import dev.fusebox.Fusebox;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import io.github.bucket4j.BucketConfiguration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** The contenders. Each gives a function from a key's number to whether a call may pass. */
enum Library {
  FUSEBOX("Fusebox") {
    @Override
    IntPredicate limiter(Scenario scenario, String[] keys, int port) {
      Fusebox.requireAgent();
      return switch (scenario) {
        case ADMITTING -> key -> Annotated.admitting(keys[key]);
        case REFUSING -> key -> Annotated.refusing(keys[key]);
        case REFUSING_FAST -> key -> Annotated.refusingFast(keys[key]);
        case COLD -> key -> Annotated.cold(keys[key]);
      };
    }
  },
  BUCKET4J("Bucket4j") {
    @Override
    IntPredicate limiter(Scenario scenario, String[] keys, int port) {
      BucketConfiguration limit =
          BucketConfiguration.builder()
              .addLimit(
                  it ->
                      it.capacity(scenario.permits).refillGreedy(scenario.permits, scenario.period))
              .build();
      Bucket4jOnJedis buckets = new Bucket4jOnJedis(port);
      return key -> buckets.getProxy(keys[key], () -> limit).tryConsume(1);
    }
  },
  /** Its limiters must be declared in Redis first, which is not timed. */
  REDISSON("Redisson") {
    @Override
    IntPredicate limiter(Scenario scenario, String[] keys, int port) {
      Config config = new Config();
      config.useSingleServer().setAddress("redis://127.0.0.1:" + port);
      RedissonClient client = Redisson.create(config);
      List<RRateLimiter> limiters = Arrays.stream(keys).map(client::getRateLimiter).toList();
      for (int from = 0; from < keys.length; from += 50) {
        limiters.subList(from, Math.min(keys.length, from + 50)).stream()
            .map(it -> it.trySetRateAsync(RateType.OVERALL, scenario.permits, scenario.period))
            .map(declared -> declared.toCompletableFuture())
            .toList()
            .forEach(CompletableFuture::join);
      }
      return key -> limiters.get(key).tryAcquire();
    }
  };

  final String title;

  Library(String title) {
    this.title = title;
  }

  abstract IntPredicate limiter(Scenario scenario, String[] keys, int port);

  /** Whole guarded calls, with their latencies recorded. */
  static final class Annotated {
    private Annotated() {}

    @RateLimited(value = "100000000/s", per = "key", shared = true)
    @Fallback("refused")
    static boolean admitting(@Key("key") String key) {
      return true;
    }

    @RateLimited(value = "1000/s", per = "key", shared = true)
    @Fallback("refused")
    static boolean refusing(@Key("key") String key) {
      return true;
    }

    @RateLimited(value = "100000/s", per = "key", shared = true)
    @Fallback("refused")
    static boolean refusingFast(@Key("key") String key) {
      return true;
    }

    @RateLimited(value = "5/m", per = "key", shared = true)
    @Fallback("refused")
    static boolean cold(@Key("key") String key) {
      return true;
    }

    static boolean refused() {
      return false;
    }
  }
}
