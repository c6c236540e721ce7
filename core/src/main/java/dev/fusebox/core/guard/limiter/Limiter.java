package dev.fusebox.core.guard.limiter;

import dev.fusebox.core.kind.GuardState;
import org.jspecify.annotations.Nullable;

/**
 * One rate limit. It answers at once: a caller that must wait is told for how long.
 *
 * <p>All times are readings of one monotonic clock, which may wrap, and may arrive out of order.
 */
public sealed class Limiter implements GuardState {
  private volatile Bucket bucket;
  private volatile @Nullable KeyBuckets keys;

  private Limiter(Quota quota, long now) {
    bucket = quota.bucket(0, now);
    keys = quota.settings.keyed() ? new KeyBuckets(quota, now) : null;
  }

  /** Keeps these fields off the cache line of a bucket that follows, which every call writes. */
  @SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
  private static final class Padded extends Limiter {
    private long p0, p1, p2, p3, p4, p5, p6, p7;

    Padded(Quota quota, long now) {
      super(quota, now);
    }
  }

  /** A limiter with all its permits. */
  public static Limiter of(LimiterSettings settings, long now) {
    return new Padded(new Quota(settings, now), now);
  }

  /**
   * Takes permits, if they are there or will be within the longest wait.
   *
   * @param key whose permits; ignored unless the limiter is keyed
   * @param cost how many; a cost of zero or less always passes, and one that the limiter could
   *     never grant is refused with a retry time of one period
   * @param reservePercent how much of the limiter, its queue included, must be free for this caller
   * @return zero or more if the permits are taken: the nanoseconds to wait before using them;
   *     negative if refused: the complement ({@code ~}) of the nanoseconds until a retry could pass
   */
  public long acquire(@Nullable Object key, long cost, int reservePercent, long now) {
    KeyBuckets table = keys;
    if (table != null) {
      return table.acquire(key, cost, reservePercent, now);
    }
    long answer = bucket.acquire(cost, reservePercent, now);
    return answer != Bucket.RETIRED ? answer : acquireAfterUpdate(key, cost, reservePercent, now);
  }

  private synchronized long acquireAfterUpdate(
      @Nullable Object key, long cost, int reservePercent, long now) {
    return acquire(key, cost, reservePercent, now);
  }

  /**
   * Gives back permits that were not used, as far as that lets no more through than if they had
   * never been taken.
   *
   * @param acquiredAt the time that {@link #acquire} was given
   */
  public void release(@Nullable Object key, long cost, long acquiredAt, long now) {
    KeyBuckets table = keys;
    if (table != null) {
      table.release(key, cost, acquiredAt, now);
    } else {
      bucket.release(cost, acquiredAt, now);
    }
  }

  /** Forgets keys that have refilled. Call it about once a second. */
  @Override
  public synchronized void sweep(long now) {
    KeyBuckets table = keys;
    if (table != null) {
      table.sweep(now);
    }
  }

  /** Changes the settings. What has been spent stays spent. */
  public synchronized void update(LimiterSettings settings, long now) {
    Bucket old = bucket;
    if (settings.equals(old.quota.settings)) {
      return;
    }
    Quota quota = old.quota.next(settings, now);
    synchronized (old) {
      Bucket moved = old.moveTo(quota, now);
      bucket = settings.keyed() ? quota.bucket(0, now) : moved;
    }
    KeyBuckets table = keys;
    if (table != null && settings.keyed()) {
      table.update(quota, now);
    } else {
      keys = settings.keyed() ? new KeyBuckets(quota, now) : null;
    }
  }

  /** Forgets every key, and restores all permits. */
  @Override
  public synchronized void reset(long now) {
    Quota quota = new Quota(settings(), now);
    bucket = quota.bucket(0, now);
    keys = quota.settings.keyed() ? new KeyBuckets(quota, now) : null;
  }

  /** The per cent of its rate that it admits while it warms up; null with keys, or no warm-up. */
  public @Nullable Integer warmUpPercent(long now) {
    return keys == null && bucket instanceof WarmingBucket warming
        ? warming.percentOfRate(now)
        : null;
  }

  public LimiterSettings settings() {
    return bucket.quota.settings;
  }

  /** The keys that have a bucket of their own. */
  public int keys() {
    KeyBuckets table = keys;
    return table == null ? 0 : table.size();
  }

  /** The calls that were judged by a shared bucket, because the table of keys was full. */
  public long overflowed() {
    KeyBuckets table = keys;
    return table == null ? 0 : table.overflowed();
  }
}
