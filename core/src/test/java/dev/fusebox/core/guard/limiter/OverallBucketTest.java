package dev.fusebox.core.guard.limiter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OverallBucketTest {
  private static final long BURST = 500_000;
  private static final long NANOS_A_PERMIT = 1_000;
  private static final long START = Long.MAX_VALUE - 1_000_000_000;

  private static OverallBucket contended(String rate) {
    LimiterSettings settings =
        new LimiterSettings(Rate.parse(rate), Algorithm.TOKEN_BUCKET, BURST, 0, false, 1);
    OverallBucket bucket = new OverallBucket(new Quota(settings, START), 0, START);
    bucket.collided();
    return bucket;
  }

  @Test
  void batchesNeverLetMoreThroughThanTheLimitAndWasteLittleOfABurst() {
    OverallBucket bucket = contended("1000000/s");
    Random random = new Random(5);
    long now = START;
    // What an exact bucket owes, in nanoseconds of refilling, if it admits the same calls.
    long debt = 0;
    int batched = 0;
    for (int round = 0; round < 8; round++) {
      int calm = 50_000;
      for (int call = 0; call < calm + 700_000; call++) {
        long pause = call < calm ? random.nextInt(random.nextInt(50) == 0 ? 200_000 : 3_000) : 100;
        now += pause;
        debt = Math.max(0, debt - pause);
        long mark = bucket.state();
        if (bucket.acquire(1, 0, now) < 0) {
          assertThat(debt).isGreaterThan(BURST * NANOS_A_PERMIT * 255 / 256 - NANOS_A_PERMIT);
          continue;
        }
        batched += bucket.state() == mark ? 1 : 0;
        if (random.nextInt(20) == 0) {
          bucket.release(1, now, now);
        } else if ((debt += NANOS_A_PERMIT) > BURST * NANOS_A_PERMIT) {
          throw new AssertionError("call " + call + " of round " + round + " is over the limit");
        }
      }
      now += 600_000_000;
      debt = 0;
    }

    assertThat(batched).isGreaterThan(100_000);
  }

  @Test
  void anOrdinaryLimitStaysExactHoweverThreadsCollide() {
    OverallBucket bucket = contended("100000/s");
    int admitted = 0;
    while (bucket.acquire(1, 0, START) == 0) {
      admitted++;
    }

    assertThat(admitted).isEqualTo(BURST);
  }
}
