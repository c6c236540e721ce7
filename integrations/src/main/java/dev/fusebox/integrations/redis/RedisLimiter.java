package dev.fusebox.integrations.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.core.Log;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import dev.fusebox.core.guard.limiter.SharedLimiter;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;

/**
 * One shared limit. A call is decided by the first of these that can: what this instance already
 * knows ({@link CachedBucket}); Redis ({@link PermitRequest}); its {@link LocalShare}.
 */
final class RedisLimiter implements SharedLimiter {
  /** Debts are paid once a second, and calls must not queue behind them for long. */
  private static final int MOST_DEBTS_AT_ONCE = 500;

  /** Redis goes on listing this instance's own earlier settings for less than this. */
  private static final long SETTLING_NANOS = 15_000_000_000L;

  private final String name;
  private final String bucketKey;
  private final Servers servers;
  private final Consumer<RedisLimiter> onClose;
  private final Timer timer;
  private final long deadlineNanos;
  private final LocalShare share;
  private final KeyText keyText = new KeyText(this::warnOfUnstableKey);
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile CachedBuckets accounts;
  private volatile long settledAt;
  private volatile @Nullable String conflict;

  /** The last two parameters are those of a {@link LocalShare}. */
  RedisLimiter(
      String name,
      LimiterSettings settings,
      RedisUrl url,
      Servers servers,
      Timer timer,
      int instances,
      long startedAt,
      Consumer<RedisLimiter> onClose) {
    this.onClose = onClose;
    long now = timer.nanoTime();
    this.name = name;
    this.bucketKey = url.keyPrefix() + "limit:" + name.replace("%", "%25").replace("|", "%7C");
    this.servers = servers;
    this.timer = timer;
    this.settledAt = now;
    this.deadlineNanos = url.deadlineNanos;
    this.accounts = new CachedBuckets(new SharedSettings(settings), now);
    this.share = new LocalShare(accounts.shared, instances, startedAt, now);
  }

  @Override
  public long tryAcquire(@Nullable Object key, long cost, int reservePercent, long now) {
    if (cost <= 0) {
      return 0;
    }
    CachedBucket account = accounts.find(key);
    long answer = account == null ? ASK : account.decide(cost, reservePercent, now);
    return answer == ASK && servers.allDown()
        ? share.acquire(redisKey(key), new PermitRequest.Call(key, cost, reservePercent), true, now)
        : answer;
  }

  @Override
  public CompletableFuture<Long> ask(@Nullable Object key, long cost, int reservePercent) {
    PermitRequest request = request(key, cost, reservePercent);
    Alarm deadline = timer.after(deadlineNanos, request::giveUp);
    request.submit();
    return request.answer.whenComplete((answer, error) -> timer.disarm(deadline));
  }

  @Override
  public long askAndWait(@Nullable Object key, long cost, int reservePercent) {
    long due = timer.nanoTime() + deadlineNanos;
    PermitRequest request = request(key, cost, reservePercent);
    request.submit();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return request.answer.get(due - timer.nanoTime(), NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (TimeoutException | ExecutionException e) {
          request.giveUp();
          return request.answer.join();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private PermitRequest request(@Nullable Object key, long cost, int reservePercent) {
    CachedBuckets current = accounts;
    String redisKey = redisKey(key);
    LocalShare.Debt debt = share.takeDebt(redisKey, timer.nanoTime());
    if (debt != null) {
      // Both go over one connection, so Redis counts the debt before it decides the call.
      pay(debt);
    }
    PermitRequest.Call call = new PermitRequest.Call(key, cost, reservePercent);
    return new PermitRequest(
        servers, redisKey, call, current, current.shared.largestBatch(instances()), share, timer);
  }

  private String redisKey(@Nullable Object key) {
    return accounts.shared.settings.keyed() ? bucketKey + "|" + keyText.of(key) : bucketKey;
  }

  private void pay(LocalShare.Debt debt) {
    new ScriptCall(servers, LuaScript.LIMIT, true, debt.redisKey()) {
      @Override
      void addArguments(CommandArguments arguments) {
        accounts.shared.addDebt(arguments, debt.permits(), timer.nanoTime() - debt.spentAt());
      }

      @Override
      void answered(long[] numbers) {}

      @Override
      public void lost() {
        if (!mayHaveRun()) {
          share.restore(debt, timer.nanoTime());
        }
      }
    }.start();
  }

  private void warnOfUnstableKey(String type) {
    if (warned.compareAndSet(false, true)) {
      Log.warn(
          "the shared limit "
              + name
              + " is keyed by "
              + type
              + ", which has no text that is the same in every JVM; give it a toString(), or"
              + " choose its id with @Key(property = ...)");
    }
  }

  /** Hears from Redis how many instances have the limit, so Redis is there to take debts. */
  void counted(int instances) {
    long now = timer.nanoTime();
    share.divideAmong(instances, now);
    share.takeDebts(MOST_DEBTS_AT_ONCE, now).forEach(this::pay);
  }

  String fingerprint() {
    return accounts.shared.fingerprint();
  }

  /** Hears from Redis how many different settings the instances have for this limit. */
  void settingsCounted(int count) {
    if (count == 1 || timer.nanoTime() - settledAt < 0) {
      conflict = null;
    } else if (conflict == null) {
      String message =
          "the shared limit "
              + name
              + " has another rate, burst or algorithm in another JVM on this Redis, so neither holds; give both the same settings, or give each service its own prefix in the URL";
      conflict = message;
      Log.warn(message);
    }
  }

  /** What to tell the user if the JVMs that have this limit disagree on it. */
  @Nullable String conflict() {
    return conflict;
  }

  int instances() {
    return share.instances();
  }

  @Override
  public synchronized void update(LimiterSettings settings, long now) {
    if (!settings.equals(accounts.shared.settings)) {
      accounts = new CachedBuckets(new SharedSettings(settings), now);
      share.update(accounts.shared, now);
      settledAt = now + SETTLING_NANOS;
    }
  }

  @Override
  public synchronized void reset(long now) {
    accounts = new CachedBuckets(accounts.shared, now);
    share.reset(now);
  }

  @Override
  public void close() {
    onClose.accept(this);
  }

  @Override
  public void sweep(long now) {
    accounts.sweep(now);
    share.sweep(now);
  }

  @Override
  public int keys() {
    return Math.max(accounts.size(), share.keys());
  }

  @Override
  public long overflowed() {
    return share.overflowed();
  }
}
