package dev.fusebox.integrations.redis;

import dev.fusebox.core.guard.limiter.Limiter;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides the calls of a shared limit that Redis cannot decide, and remembers what they have spent,
 * so that Redis can be charged for it when it returns.
 *
 * <p>An instance holds itself to the limit divided by the instances. Until Redis has answered once,
 * it cannot know whether the others, or its own last run, have used up the burst. Each key then has
 * one permit, and whatever the rate has added since the agent started.
 */
final class LocalShare {
  /** Permits that Redis has not been told of, and when the last of them was taken. */
  record Debt(String redisKey, long permits, long spentAt) {}

  /** What one key has spent without Redis. */
  private static final class Spending {
    long total;
    double unpaid;
    long unpaidSince;
    long spentAt;
    long refilledAt;
  }

  private final Limiter limiter;
  private final long startedAt;
  private final Map<String, Spending> byRedisKey = new HashMap<>();
  private volatile boolean inDebt;
  private volatile int instances;
  private SharedSettings shared;
  private boolean counted;

  /**
   * Divides the limit among so many instances, until Redis has said how many share it.
   *
   * @param startedAt when the agent started
   */
  LocalShare(SharedSettings shared, int instances, long startedAt, long now) {
    this.shared = shared;
    this.instances = instances;
    this.startedAt = startedAt;
    this.limiter = Limiter.of(shared.share(instances), now);
  }

  /**
   * As {@link Limiter#acquire}.
   *
   * @param owed false if Redis may have counted the call already
   */
  synchronized long acquire(String redisKey, PermitRequest.Call call, boolean owed, long now) {
    long wait = nanosUntilEarned(redisKey, call.cost(), now);
    long retry = wait - shared.settings.maxWaitNanos();
    if (retry > 0) {
      return ~retry;
    }
    long answer = limiter.acquire(call.key(), call.cost(), call.reservePercent(), now);
    if (answer < 0) {
      return answer;
    }
    Spending spending = open(redisKey, now);
    if (spending != null) {
      spending.total += call.cost();
      owe(spending, owed ? call.cost() : 0, now, now);
    }
    return Math.max(wait, answer);
  }

  private long nanosUntilEarned(String redisKey, long cost, long now) {
    if (!isStarting(now)) {
      return 0;
    }
    Spending spending = byRedisKey.get(redisKey);
    double beyondTheFirst = (spending == null ? 0 : spending.total) + cost - 1.0;
    double earnedAfter = 1e9 * beyondTheFirst / shared.settings.rate().perSecond();
    return (long) Math.max(0, earnedAfter - (now - startedAt));
  }

  /** After one refill, whatever was spent before the start has come back. */
  private boolean isStarting(long now) {
    return !counted && now - startedAt < shared.settings.refillNanos();
  }

  /** Counts permits that Redis has granted, so that an outage does not begin with a fresh burst. */
  void spentInRedis(@Nullable Object key, long permits, long now) {
    limiter.acquire(key, permits, 0, now);
  }

  /** Hands over the debt of one key, if it has any. */
  @Nullable Debt takeDebt(String redisKey, long now) {
    if (!inDebt) {
      return null;
    }
    synchronized (this) {
      Spending spending = byRedisKey.get(redisKey);
      long permits = spending == null ? 0 : Math.round(refill(spending, now));
      if (spending == null || permits == 0) {
        return null;
      }
      spending.unpaid = 0;
      return new Debt(redisKey, permits, spending.spentAt);
    }
  }

  /** Hands over the debts of up to so many keys. */
  synchronized List<Debt> takeDebts(int most, long now) {
    List<Debt> debts = new ArrayList<>();
    for (String redisKey : byRedisKey.keySet()) {
      Debt debt = debts.size() < most ? takeDebt(redisKey, now) : null;
      if (debt != null) {
        debts.add(debt);
      }
    }
    return debts;
  }

  /** Takes back a debt that did not reach Redis. */
  synchronized void restore(Debt debt, long now) {
    Spending spending = open(debt.redisKey, debt.spentAt);
    if (spending != null) {
      owe(spending, debt.permits, debt.spentAt, now);
    }
  }

  /** The key's record, made if there is room for it. */
  private @Nullable Spending open(String redisKey, long spentAt) {
    Spending spending = byRedisKey.get(redisKey);
    if (spending == null && byRedisKey.size() < shared.settings.maxKeys()) {
      spending = new Spending();
      spending.spentAt = spentAt;
      byRedisKey.put(redisKey, spending);
      inDebt = true;
    }
    return spending;
  }

  private void owe(Spending spending, long permits, long spentAt, long now) {
    if (refill(spending, now) == 0) {
      spending.unpaidSince = spentAt;
    }
    spending.unpaid += permits;
    spending.spentAt += Math.max(0, spentAt - spending.spentAt);
  }

  /** Takes off the debt what would have come back by now, and returns the rest. */
  private double refill(Spending spending, long now) {
    LimiterSettings share = limiter.settings();
    if (!share.windowed()) {
      double refilled = share.rate().perSecond() * Math.max(0, now - spending.refilledAt) / 1e9;
      spending.unpaid = Math.max(0, spending.unpaid - refilled);
    } else if (now - spending.unpaidSince >= share.rate().periodNanos()) {
      spending.unpaid = 0;
    }
    spending.refilledAt = now;
    return spending.unpaid;
  }

  /** Divides the limit among so many instances from now on. */
  synchronized void divideAmong(int count, long now) {
    if (count != instances) {
      limiter.update(shared.share(count), now);
      if (!counted && count < instances) {
        // The share began with too small a burst, and an update never adds to one.
        limiter.reset(now);
      }
      instances = count;
    }
    counted = true;
  }

  int instances() {
    return instances;
  }

  synchronized void update(SharedSettings changed, long now) {
    shared = changed;
    limiter.update(changed.share(instances), now);
  }

  /** Restores the share's permits. Debts stay, as what Redis holds does. */
  synchronized void reset(long now) {
    limiter.reset(now);
    byRedisKey.values().forEach(spending -> spending.total = 0);
  }

  void sweep(long now) {
    limiter.sweep(now);
    synchronized (this) {
      if (!isStarting(now)) {
        byRedisKey.values().removeIf(spending -> refill(spending, now) == 0);
        inDebt = !byRedisKey.isEmpty();
      }
    }
  }

  int keys() {
    return limiter.keys();
  }

  long overflowed() {
    return limiter.overflowed();
  }
}
