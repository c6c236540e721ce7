package dev.fusebox.core.guard.limiter;

import static dev.fusebox.core.guard.limiter.Limits.SECOND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import io.github.bucket4j.ConsumptionProbe;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random calls, answered as Bucket4j or a naive model answers them. */
class LimiterDifferentialTest {
  private static final int CALLS = 2000;

  private long now;

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  private void advance(Random random, Rate rate) {
    long typical = rate.periodNanos() / rate.permits();
    now +=
        switch (random.nextInt(100) / 33) {
          case 0 -> 0;
          case 1 -> typical;
          case 2 -> random.nextLong(2 * typical + 1);
          default -> random.nextLong(2 * rate.periodNanos());
        };
  }

  private Limiter limiter(Rate rate, Algorithm algorithm, long burst, long maxWait) {
    return Limiter.of(new LimiterSettings(rate, algorithm, burst, maxWait, false, 1), now);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTokenBucketAgreesWithBucket4jToTheNanosecond(int seed) {
    Random random = new Random(seed * 7919L);
    Rate rate = new Rate(1 + random.nextInt(100_000), (1 + random.nextInt(60)) * SECOND);
    int burst = 1 + random.nextInt(seed % 2 == 0 ? 20 : 2000);
    long maxWait = seed % 3 == 0 ? rate.periodNanos() / rate.permits() * 5 : 0;
    Limiter limiter = limiter(rate, Algorithm.TOKEN_BUCKET, burst, maxWait);
    io.github.bucket4j.Bucket peer =
        io.github.bucket4j.Bucket.builder()
            .addLimit(
                limit ->
                    limit
                        .capacity(burst)
                        .refillGreedy(rate.permits(), Duration.ofNanos(rate.periodNanos())))
            .withCustomTimePrecision(new FakeTime())
            .build();
    for (int call = 0; call < CALLS; call++) {
      advance(random, rate);
      int cost = 1 + random.nextInt(random.nextInt(4) == 0 ? burst : 1);
      ConsumptionProbe probe = peer.tryConsumeAndReturnRemaining(cost);
      long answer = limiter.acquire(null, cost, 0, now);
      assertEquals(probe.isConsumed(), answer == 0, "call " + call);
      // Bucket4j rounds a wait down, and Fusebox up.
      long excess = (answer < 0 ? ~answer + maxWait : answer) - probe.getNanosToWaitForRefill();
      assertTrue((excess == 0 || excess == 1) && answer <= maxWait, "call " + call);
      if (answer > 0) {
        peer.consumeIgnoringRateLimits(cost);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theFixedWindowAgreesWithACountForEachWindow(int seed) {
    Random random = new Random(seed * 7919L);
    int limit = 1 + random.nextInt(seed % 2 == 0 ? 20 : 2000);
    Rate rate = new Rate(limit, SECOND);
    Limiter limiter = limiter(rate, Algorithm.FIXED_WINDOW, -1, 0);
    Map<Long, Integer> counts = new HashMap<>();
    for (int call = 0; call < CALLS; call++) {
      advance(random, rate);
      int cost = 1 + random.nextInt(1 + limit / 4);
      boolean fits = counts.getOrDefault(now / SECOND, 0) + cost <= limit;
      counts.merge(now / SECOND, fits ? cost : 0, Integer::sum);
      long expected = fits ? 0 : ~(SECOND - now % SECOND);
      assertEquals(expected, limiter.acquire(null, cost, 0, now), "call " + call);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theSlidingWindowAgreesWithALogOfEveryCallToWithinOneSlice(int seed) {
    Random random = new Random(seed * 7919L);
    int limit = 1 + random.nextInt(seed % 2 == 0 ? 64 : 1000);
    long slice = limit <= 64 ? 0 : SECOND / 64;
    Rate rate = new Rate(limit, SECOND);
    Limiter limiter = limiter(rate, Algorithm.SLIDING_WINDOW, -1, 0);
    List<long[]> log = new ArrayList<>();
    for (int call = 0; call < CALLS; call++) {
      advance(random, rate);
      int cost = 1 + random.nextInt(1 + limit / 20);
      log.removeIf(entry -> now - entry[0] >= 2 * SECOND);
      if (limiter.acquire(null, cost, 0, now) == 0) {
        log.add(new long[] {now, cost});
        assertTrue(permitsWithin(SECOND, log) <= limit, "call " + call + " passed");
        if (random.nextInt(10) == 0) {
          limiter.release(null, cost, now, now);
          log.remove(log.size() - 1);
        }
      } else {
        assertTrue(permitsWithin(SECOND + slice, log) + cost > limit, "call " + call + " refused");
      }
    }
  }

  private long permitsWithin(long nanos, List<long[]> log) {
    long permits = 0;
    for (long[] entry : log) {
      permits += now - entry[0] < nanos ? entry[1] : 0;
    }
    return permits;
  }

  private final class FakeTime implements TimeMeter {
    @Override
    public long currentTimeNanos() {
      return now;
    }

    @Override
    public boolean isWallClockBased() {
      return false;
    }
  }
}
