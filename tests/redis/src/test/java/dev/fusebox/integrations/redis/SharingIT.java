package dev.fusebox.integrations.redis;

import static dev.fusebox.integrations.redis.Member.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.Status.Redis.Mode;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import dev.fusebox.core.guard.limiter.SharedLimiter;
import dev.fusebox.harness.RedisServer;
import dev.fusebox.integrations.redis.Member.Limit;
import java.time.DayOfWeek;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two instances, and a Redis that works. */
class SharingIT {
  @AutoClose private static RedisServer redis;
  @AutoClose private static Member memberA;
  @AutoClose private static Member memberB;

  private record Tenant(String name, DayOfWeek day, Set<String> roles, Object ids) {}

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    memberA = Member.patient(redis.url());
    memberB = Member.patient(redis.url());
  }

  @ParameterizedTest
  @EnumSource(names = "LEAKY_BUCKET", mode = EnumSource.Mode.EXCLUDE)
  void aLowRateIsExactAcrossInstancesAndForEachKey(Algorithm algorithm) {
    LimiterSettings settings =
        new LimiterSettings(Rate.parse("5/3000d"), algorithm, -1, 0, true, 10);
    Limit a = memberA.limit(algorithm.name(), settings);
    Limit b = memberB.limit(algorithm.name(), settings);
    assertThat(a.passes("ann", 2) + b.passes("ann", 2) + a.passes("ann", 9)).isEqualTo(5);
    assertThat(b.passes("ann", 9)).isZero();
    assertThat(b.acquire("bob", 4, 0)).isZero();
    assertThat(a.acquire("bob", 2, 0)).isNegative();
    assertThat(a.acquire("bob", 1, 0)).as("a cheaper call than the refused one").isZero();
  }

  @Test
  void instancesQueueInOneLeakyBucket() {
    long hour = 3_600_000_000_000L;
    LimiterSettings settings =
        new LimiterSettings(Rate.parse("1/h"), Algorithm.LEAKY_BUCKET, 1, hour, false, 1);
    assertThat(memberA.limit("leaky", settings).acquire(null, 1, 0)).isZero();
    assertThat(memberB.limit("leaky", settings).acquire(null, 1, 0)).isBetween(hour * 9 / 10, hour);
    assertThat(memberA.limit("leaky", settings).acquire(null, 1, 0)).isNegative();
  }

  @Test
  void anEmptyBucketIsRefusedWithoutAskingAgain() {
    Limit limit = memberA.limit("empty", "3/h");
    assertThat(limit.passes("ann", 10_000)).isEqualTo(3);
    assertThat(limit.asked).isEqualTo(3);
    assertThat(~limit.acquire("ann", 1, 0)).isBetween(1_000_000_000_000L, 1_200_000_000_000L);
  }

  @Test
  void sheddingALowPriorityDoesNotRefuseAHighOne() {
    Limit limit = memberA.limit("priority", "4/h");
    assertThat(limit.acquire("k", 3, 0)).isZero();
    assertThat(limit.acquire("k", 1, 50)).isNegative();
    assertThat(limit.acquire("k", 1, 0)).isZero();
  }

  @Test
  void aFlushedScriptCacheCostsNoCallAndNoOutage() {
    Limit limit = memberA.limit("flushed", "5/h");
    assertThat(limit.passes("k", 2)).isEqualTo(2);
    redis.cli("SCRIPT", "FLUSH");
    assertThat(limit.passes("k", 4)).isEqualTo(3);
    assertThat(memberB.limit("flushed", "5/h").passes("k", 1)).isZero();
    assertThat(memberA.log).singleElement().asString().startsWith("SHARED");
  }

  @Test
  void aKeyOutlivesTheRefillOfItsBucketAndThenExpires() {
    long start = System.nanoTime();
    assertThat(memberA.limit("ttl", Member.perKey("1/15m", 3)).passes("k", 5)).isEqualTo(3);
    long left = Long.parseLong(redis.cli("PTTL", "fusebox:v1:limit:ttl|=k"));
    long elapsed = (System.nanoTime() - start) / 1_000_000;
    assertThat(left).isBetween(2_700_000 - elapsed, 2_701_000L);
  }

  @Test
  void aBurstOfOneSpacesCallsWithinASecond() {
    long start = System.nanoTime();
    int passed = memberA.limit("spaced", Member.perKey("3/s", 1)).passes("k", 10);
    assertThat(passed).isBetween(1, 1 + (int) ((System.nanoTime() - start) * 3 / 1_000_000_000));
  }

  @Test
  void anInstancesOwnClockBuysItNothing() {
    Limit a = memberA.limit("skew", "4/h");
    SharedLimiter b = memberB.limit("skew", "4/h").limiter;
    int passed = 0;
    for (int i = 0; i < 20; i++) {
      passed += a.passes("k", 1);
      long dayAhead = System.nanoTime() + 86_400_000_000_000L;
      assertThat(b.tryAcquire("k", 1, 0, dayAhead)).isEqualTo(SharedLimiter.ASK);
      passed += b.askAndWait("k", 1, 0) >= 0 ? 1 : 0;
    }
    assertThat(passed).isEqualTo(4);
  }

  @Test
  void equalKeysShareABucketAndOthersDoNot() {
    Limit a = memberA.limit("keys", "1/h");
    Limit b = memberB.limit("keys", "1/h");
    Set<String> roles = new LinkedHashSet<>(List.of("x", "y"));
    Set<String> reversed = new LinkedHashSet<>(List.of("y", "x"));
    Object[][] equalPairs = {
      {null, null},
      {"null", "null"},
      {"", ""},
      {7, 7L},
      {List.of("a,b"), List.of("a,b")},
      {List.of("a", "b"), List.of("a", "b")},
      {"é".repeat(9000), "é".repeat(9000)},
      {
        new Tenant("t", DayOfWeek.MONDAY, roles, new int[] {1}),
        new Tenant("t", DayOfWeek.MONDAY, reversed, new int[] {1})
      }
    };
    for (Object[] pair : equalPairs) {
      assertThat(a.passes(pair[0], 1)).isOne();
      assertThat(b.passes(pair[1], 1)).isZero();
    }
    assertThat(memberA.limit("keys|=x", "1/h").passes("y", 1) + a.passes("x|=y", 1)).isEqualTo(2);
  }

  @Test
  void manyAsynchronousCallsGetExactlyTheLimit() {
    List<SharedLimiter> limiters =
        List.of(memberA.limit("async", "100/d").limiter, memberB.limit("async", "100/d").limiter);
    List<CompletableFuture<Long>> answers =
        Stream.iterate(0, i -> i + 1)
            .limit(1000)
            .map(i -> limiters.get(i % 2).ask("k", 1, 0))
            .toList();
    assertThat(answers.stream().filter(answer -> answer.join() >= 0)).hasSize(100);
  }

  @Test
  void anInterruptedCallerGetsItsAnswerAndKeepsItsInterrupt() {
    Limit limit = memberA.limit("interrupted", "1/h");
    Thread.currentThread().interrupt();
    int passed = limit.passes("k", 2);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(passed).isOne();
  }

  /** The burst is seconds long, so that a stalled machine loses no refill. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHighRateIsTakenInBatchesAndUsedAlmostWholly(boolean oneHasAllTheTraffic) {
    LimiterSettings settings = Member.perKey("200000/s", 1_000_000);
    Limit a = memberA.limit("hot" + oneHasAllTheTraffic, settings);
    Limit b = oneHasAllTheTraffic ? a : memberB.limit("hot" + false, settings);
    long before = System.nanoTime();
    long passed = a.passes("k", 1);
    long start = System.nanoTime();
    long emptyAt = start;
    for (int refusals = 0; refusals < 2_000_000; refusals++) {
      emptyAt = System.nanoTime();
      while (a.passes("k", 1) == 1) {
        passed += 1 + b.passes("k", 1);
        emptyAt = System.nanoTime();
      }
    }
    long most = 1_000_000 + (System.nanoTime() - before) / 5000;
    long due = 1_000_000 + (emptyAt - start) / 5000;
    assertThat(passed).isBetween(due * 98 / 100, most);
    assertThat(a.asked).isLessThan((int) (passed / 10));
  }

  @Test
  void permitsTakenInAdvanceLapse() {
    Limit limit = memberA.limit("lapse", "100000000/s");
    limit.passes("k", 10_000);
    long later = System.nanoTime() + MILLISECONDS.toNanos(100);
    assertThat(limit.limiter.tryAcquire("k", 1, 0, later)).isEqualTo(SharedLimiter.ASK);
    limit.limiter.sweep(later + MILLISECONDS.toNanos(5000));
    assertThat(limit.limiter.keys()).isZero();
  }

  @Test
  void servicesThatGiveOneNameDifferentRatesAreToldSo() {
    try (RedisServer own = RedisServer.start();
        Member mail = Member.patient(own.url());
        Member shop = Member.patient(own.url())) {
      mail.limit("partner", "10/s");
      shop.limit("partner", "10/s");
      mail.limit("database", "10/s");
      shop.limit("database", "140/s");

      Member.eventually(() -> mail.status().error() != null && shop.status().error() != null);
      assertThat(List.of(mail.status().error(), shop.status().error()))
          .allMatch(error -> error.contains("limit database has another rate"));
    }
  }

  @Test
  void instancesAreCountedAsTheyComeAndGo() {
    String url = redis.url() + "?prefix=counted";
    try (Member first = Member.patient(url)) {
      first.limit("counted", "1/h");
      try (Member second = Member.patient(url);
          Member stranger = Member.patient(redis.url() + "?prefix=other")) {
        second.limit("counted", "1/h");
        stranger.limit("counted", "1/h");
        eventually(() -> first.status().instances() == 2 && second.status().instances() == 2);
        assertThat(stranger.status().instances()).isOne();
      }
      eventually(() -> first.status().instances() == 1);
      assertThat(first.status().mode()).isEqualTo(Mode.SHARED);
    }
  }
}
