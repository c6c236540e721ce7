package dev.fusebox.integrations.redis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.fusebox.core.guard.limiter.SharedLimiter;
import dev.fusebox.core.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;

/**
 * A request to Redis for one call's permits. It is decided exactly once: by its own reply, by the
 * reply to another call on the same bucket, or, if neither comes in time, by this instance's {@link
 * LocalShare}.
 */
final class PermitRequest extends ScriptCall {
  record Call(@Nullable Object key, long cost, int reservePercent) {}

  final CompletableFuture<Long> answer = new CompletableFuture<>();
  private final AtomicBoolean settled = new AtomicBoolean();
  private final String redisKey;
  private final Call call;
  private final CachedBuckets accounts;
  private final long largestBatch;
  private final LocalShare share;
  private final Clock clock;
  private @Nullable CachedBucket led;
  private long spare;
  private long askedAt;

  PermitRequest(
      Servers servers,
      String redisKey,
      Call call,
      CachedBuckets accounts,
      long largestBatch,
      LocalShare share,
      Clock clock) {
    super(servers, LuaScript.LIMIT, true, redisKey);
    this.redisKey = redisKey;
    this.call = call;
    this.accounts = accounts;
    this.largestBatch = largestBatch;
    this.share = share;
    this.clock = clock;
  }

  /** Asks Redis, unless another caller is asking about the same bucket already. */
  void submit() {
    long now = clock.nanoTime();
    CachedBucket account =
        largestBatch > call.cost() ? accounts.open(call.key(), now) : accounts.find(call.key());
    if (account != null) {
      long permits = account.lead(call.cost(), largestBatch, now, () -> follow(account));
      if (permits < 0) {
        return;
      }
      spare = permits;
      led = account;
    }
    send(now);
  }

  /** Uses what the leader learnt, or else asks for itself, so no call waits for more than two. */
  private void follow(CachedBucket account) {
    if (settled.get()) {
      return;
    }
    long now = clock.nanoTime();
    long known = account.decide(call.cost(), call.reservePercent(), now);
    if (known == SharedLimiter.ASK) {
      send(now);
    } else {
      settle(known);
    }
  }

  private void send(long now) {
    askedAt = now;
    start();
  }

  @Override
  void addArguments(CommandArguments arguments) {
    accounts.shared.addArguments(arguments, call.cost(), spare, call.reservePercent());
  }

  @Override
  public boolean abandoned() {
    return settled.get();
  }

  @Override
  void answered(long[] numbers) {
    long granted = numbers[0];
    long refusedForNanos = MICROSECONDS.toNanos(numbers[2]);
    try {
      learn(granted, refusedForNanos, (int) numbers[3]);
    } finally {
      finishLeading();
    }
    settle(granted > 0 ? MICROSECONDS.toNanos(numbers[1]) : ~refusedForNanos);
  }

  private void learn(long granted, long refusedForNanos, int freePercent) {
    if (led != null && granted > 0) {
      led.hold(granted - call.cost(), Math.max(call.reservePercent(), freePercent), askedAt);
    }
    CachedBucket account = refusedForNanos > 0 ? accounts.open(call.key(), askedAt) : null;
    if (account != null) {
      account.emptyUntil(call.cost(), call.reservePercent(), askedAt + refusedForNanos);
    }
    if (granted > 0 && !settled.get()) {
      share.spentInRedis(call.key(), granted, askedAt);
    }
  }

  @Override
  public void lost() {
    finishLeading();
    settleByShare();
  }

  /** The deadline has passed. */
  void giveUp() {
    if (!settled.get()) {
      overdue();
      settleByShare();
    }
  }

  private void finishLeading() {
    if (led != null) {
      led.finishLeading();
    }
  }

  private void settle(long result) {
    if (settled.compareAndSet(false, true)) {
      answer.complete(result);
    }
  }

  private void settleByShare() {
    if (settled.compareAndSet(false, true)) {
      answer.complete(share.acquire(redisKey, call, !mayHaveRun(), clock.nanoTime()));
    }
  }
}
