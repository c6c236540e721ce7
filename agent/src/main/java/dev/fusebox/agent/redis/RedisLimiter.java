package dev.fusebox.agent.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.agent.Log;
import dev.fusebox.agent.guard.limiter.Limiter;
import dev.fusebox.agent.guard.limiter.LimiterSettings;
import dev.fusebox.agent.guard.limiter.SharedLimiter;
import dev.fusebox.agent.time.Alarm;
import dev.fusebox.agent.time.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One shared limit. A call is decided by the first of these that can: what this instance already
 * knows ({@link Account}); Redis ({@link Question}); this instance's share of the limit.
 */
final class RedisLimiter implements SharedLimiter {
  private final String name;
  private final String bucketKey;
  private final Servers servers;
  private final Timer timer;
  private final long deadlineNanos;
  private final Limiter share;
  private final KeyText keyText = new KeyText(this::warnOfUnstableKey);
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile Accounts accounts;
  private volatile int instances;
  private boolean counted;

  /** Divides the limit among so many instances, until Redis has said how many share it. */
  RedisLimiter(
      String name,
      LimiterSettings settings,
      RedisUrl url,
      Servers servers,
      Timer timer,
      int instances) {
    long now = timer.nanoTime();
    this.name = name;
    this.bucketKey = url.keyPrefix() + "limit:" + name.replace("%", "%25").replace("|", "%7C");
    this.servers = servers;
    this.timer = timer;
    this.deadlineNanos = url.deadlineNanos;
    this.accounts = new Accounts(new Terms(settings), now);
    this.instances = instances;
    this.share = Limiter.of(accounts.terms.share(instances), now);
  }

  @Override
  public long tryAcquire(@Nullable Object key, long cost, int reservePercent, long now) {
    if (cost <= 0) {
      return 0;
    }
    Account account = accounts.find(key);
    long answer = account == null ? ASK : account.decide(cost, reservePercent, now);
    return answer == ASK && servers.allDown()
        ? share.acquire(key, cost, reservePercent, now)
        : answer;
  }

  @Override
  public CompletableFuture<Long> ask(@Nullable Object key, long cost, int reservePercent) {
    Question question = question(key, cost, reservePercent);
    Alarm deadline = timer.after(deadlineNanos, question::giveUp);
    question.pose();
    return question.answer.whenComplete((answer, error) -> timer.disarm(deadline));
  }

  @Override
  public long askAndWait(@Nullable Object key, long cost, int reservePercent) {
    long due = timer.nanoTime() + deadlineNanos;
    Question question = question(key, cost, reservePercent);
    question.pose();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return question.answer.get(due - timer.nanoTime(), NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (TimeoutException | ExecutionException e) {
          question.giveUp();
          return question.answer.join();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private Question question(@Nullable Object key, long cost, int reservePercent) {
    Accounts current = accounts;
    String redisKey =
        current.terms.settings.keyed() ? bucketKey + "|" + keyText.of(key) : bucketKey;
    Question.Call call = new Question.Call(key, cost, reservePercent);
    return new Question(
        servers, redisKey, call, current, current.terms.largestBatch(instances), share, timer);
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

  /** Divides the limit among so many instances from now on. */
  synchronized void divideAmong(int count) {
    if (count != instances) {
      long now = timer.nanoTime();
      share.update(accounts.terms.share(count), now);
      if (!counted && count < instances) {
        // The share began with too small a burst, and an update never adds to one.
        share.reset(now);
      }
      instances = count;
    }
    counted = true;
  }

  int instances() {
    return instances;
  }

  @Override
  public synchronized void update(LimiterSettings settings, long now) {
    if (!settings.equals(accounts.terms.settings)) {
      accounts = new Accounts(new Terms(settings), now);
      share.update(accounts.terms.share(instances), now);
    }
  }

  @Override
  public synchronized void reset(long now) {
    accounts = new Accounts(accounts.terms, now);
    share.reset(now);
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
