package dev.fusebox.integrations.redis;

import static dev.fusebox.integrations.redis.Member.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.Status.Redis.Mode;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import dev.fusebox.harness.RedisServer;
import dev.fusebox.integrations.redis.Member.Limit;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutageIT {
  @AutoClose private RedisServer redis = RedisServer.start();

  /** Whether Redis itself judges a new key's call. */
  private boolean reachesRedis(Limit limit) {
    String key = "probe" + System.nanoTime();
    limit.passes(key, 1);
    return !redis.cli("KEYS", "*" + key).isEmpty();
  }

  private void awaitListed(String limit, int instances, Member member) {
    eventually(() -> redis.cli("ZCARD", "fusebox:v1:instances:" + limit).equals("" + instances));
    eventually(() -> member.status().instances() == instances);
  }

  @Test
  void whileRedisIsFrozenOnlyTheFirstCallsWaitAndEachInstanceKeepsToItsShare() {
    try (Member a = new Member(redis.url());
        Member b = new Member(redis.url())) {
      b.limit("frozen", "20/d");
      awaitListed("frozen", 1, b);
      Limit limit = a.limit("frozen", "20/d");
      awaitListed("frozen", 2, a);
      redis.signal("STOP");
      assertThat(limit.passes("k", 200)).isEqualTo(10);
      assertThat(limit.asked).isLessThanOrEqualTo(3);
      assertThat(a.status().mode()).isEqualTo(Mode.LOCAL_SHARE);
      assertThat(a.status().error()).contains(":" + redis.port());
      eventually(() -> a.log.stream().anyMatch(line -> line.contains("holds itself to 1/2")));

      redis.signal("CONT");
      eventually(() -> reachesRedis(limit) && a.status().mode() == Mode.SHARED);
    }
  }

  @Test
  void theInstancesOfAnotherServiceTakeNothingFromAShare() {
    try (Member mail = Member.patient(redis.url());
        Member a = Member.patient(redis.url());
        Member b = Member.patient(redis.url())) {
      eventually(() -> List.of(mail, a, b).stream().allMatch(m -> m.status().instances() == 3));
      Limit mails = mail.limit("mails", "30/d");
      Limit orders = a.limit("orders", "30/d");
      b.limit("orders", "30/d");
      awaitListed("mails", 1, mail);
      awaitListed("orders", 2, a);
      redis.kill();
      assertThat(mails.passes("k", 99)).isEqualTo(30);
      assertThat(orders.passes("k", 99)).isEqualTo(15);
      assertThat(a.limit("new", "30/d").passes("k", 99)).as("never counted").isOne();
    }
  }

  @Test
  void callsBehindAFrozenBatchStopWaitingAsSoon() {
    try (Member member = new Member(redis.url())) {
      Limit limit = member.limit("batched", "1000000/s");
      redis.signal("STOP");
      assertThat(limit.passes("k", 200)).isEqualTo(200);
      assertThat(limit.asked).isLessThanOrEqualTo(3);
      redis.signal("CONT");
    }
  }

  @Test
  void anAsynchronousCallNeverBlocksAndIsAnsweredByTheDeadline() {
    try (Member patient = Member.patient(redis.url());
        Member hasty = new Member(redis.url())) {
      redis.signal("STOP");
      CompletableFuture<Long> waiting = patient.limit("async", "9/d").limiter.ask("k", 1, 0);
      assertThat(hasty.limit("async", "9/d").limiter.ask("k", 1, 0).join()).isZero();
      assertThat(waiting).isNotDone();
      redis.signal("CONT");
      assertThat(waiting.join()).isZero();
    }
  }

  @Test
  void anOutageDoesNotRestoreWhatThisInstanceHasSpentAndARestartEndsIt() {
    try (Member member = Member.patient(redis.url())) {
      Limit limit = member.limit("restart", "5/d");
      assertThat(limit.passes("k", 3)).isEqualTo(3);
      redis.kill();
      assertThat(limit.passes("k", 9)).isEqualTo(2);
      redis = RedisServer.startOn(redis.port());
      member.awaitMode(Mode.SHARED);
      assertThat(reachesRedis(limit)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TOKEN_BUCKET", "SLIDING_WINDOW", "FIXED_WINDOW"})
  void anInstanceThatStartsWithoutRedisGivesEachKeyOnePermitAndIsChargedForItLater(
      Algorithm algorithm) {
    LimiterSettings five = new LimiterSettings(Rate.parse("5/365d"), algorithm, -1, 0, true, 1000);
    redis.close();
    try (Member member = new Member(redis.url() + "?deadline=30s")) {
      Limit limit = member.limit("late", five);
      assertThat(limit.passes("k", 9)).isOne();
      assertThat(limit.passes("idle", 9)).isOne();
      assertThat(limit.asked).isZero();
      assertThat(member.status().mode()).isEqualTo(Mode.LOCAL_SHARE);

      redis = RedisServer.startOn(redis.port());
      member.awaitMode(Mode.SHARED);
      assertThat(limit.passes("k", 9)).isEqualTo(4);
      eventually(() -> !redis.cli("KEYS", "*idle").isEmpty());
      assertThat(limit.passes("idle", 9)).isEqualTo(4);
    }
  }

  @Test
  void whatWasSpentInAnOutageIsChargedWhenRedisReturns() {
    try (Member member = Member.patient(redis.url())) {
      Limit limit = member.limit("owed", "10/d");
      limit.passes("connected", 1);
      redis.kill();
      member.awaitMode(Mode.LOCAL_SHARE);
      assertThat(limit.passes("k", 7)).isEqualTo(7);

      redis = RedisServer.startOn(redis.port());
      member.awaitMode(Mode.SHARED);
      assertThat(limit.passes("k", 9)).isEqualTo(3);
    }
  }

  @Test
  void flushedKeysStartAgainWithNoOutage() {
    try (Member member = Member.patient(redis.url())) {
      Limit limit = member.limit("flush", "5/d");
      limit.passes("k", 3);
      redis.cli("FLUSHALL");
      assertThat(limit.passes("k", 9)).isEqualTo(5);
      assertThat(member.log).hasSize(1);
    }
  }

  @Test
  void aLostReplyIsNotAskedForAgain() throws IOException {
    try (ReplyDropper proxy = new ReplyDropper(redis.port(), "limit:dropped");
        Member member = Member.patient(proxy.url());
        Member witness = Member.patient(redis.url())) {
      assertThat(member.limit("dropped", "5/d").passes("k", 1)).isOne();
      member.awaitMode(Mode.SHARED);
      assertThat(member.log).anyMatch(line -> line.startsWith("LOCAL_SHARE"));
      assertThat(witness.limit("dropped", "5/d").passes("k", 9)).isEqualTo(4);
    }
  }

  @Test
  void aScriptErrorIsShownAndTheCallIsJudgedByTheShare() {
    try (Member member = Member.patient(redis.url())) {
      redis.cli("LPUSH", "fusebox:v1:limit:broken|=k", "something else");
      assertThat(member.limit("broken", "2/d").passes("k", 5)).isEqualTo(2);
      assertThat(member.status().error()).contains("WRONGTYPE");
    }
  }
}
