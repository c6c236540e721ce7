package dev.fusebox.core.guard.limiter;

import dev.fusebox.core.guard.key.KeyTable;
import dev.fusebox.core.guard.key.Keys;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A bucket for each key. One that has refilled is dropped, which gives its key nothing, and one
 * that has no permits left never is. A key that moves from a shared bucket to its own starts with
 * what the shared one has spent.
 */
final class KeyBuckets extends KeyTable<Bucket> {
  /** While there is room, a key in use keeps its refilled bucket, to save making it again. */
  private static final long LINGER_NANOS = 2_000_000_000L;

  private volatile Quota quota;
  private volatile long sweptAt;

  /** The lowest cost of a new key's call. A race leaves it higher until the next such call. */
  private volatile long cheapestCall = Long.MAX_VALUE;

  KeyBuckets(Quota quota, long now) {
    this.quota = quota;
    this.sweptAt = now;
  }

  long acquire(@Nullable Object argument, long cost, int reservePercent, long now) {
    if (cost <= 0) {
      return 0;
    }
    Object key = Keys.of(argument);
    Bucket bucket = own(key);
    long answer = bucket == null ? Bucket.RETIRED : acquire(bucket, cost, reservePercent, now);
    return answer != Bucket.RETIRED ? answer : acquireFromNewBucket(key, cost, reservePercent, now);
  }

  private long acquire(Bucket bucket, long cost, int reservePercent, long now) {
    return bucket.quota == quota ? bucket.acquire(cost, reservePercent, now) : Bucket.RETIRED;
  }

  private long acquireFromNewBucket(Object key, long cost, int reservePercent, long now) {
    if (cost < cheapestCall) {
      cheapestCall = cost;
    }
    // Otherwise two first calls of a key could take one from its own bucket and one from a shared.
    synchronized (lockOf(key)) {
      while (true) {
        Bucket bucket = obtain(key, now);
        long answer = acquire(bucket, cost, reservePercent, now);
        if (answer != Bucket.RETIRED) {
          return answer;
        }
        bringUpToDate(bucket, successor -> replace(key, bucket, successor), now);
      }
    }
  }

  @Override
  protected int maxKeys() {
    return quota.settings.maxKeys();
  }

  /** A dropped bucket was full when it was swept, but may not have been at an earlier reading. */
  @Override
  protected Bucket create(@Nullable Bucket sharedBefore, long now) {
    long swept = sweptAt;
    double used = sharedBefore == null ? 0 : sharedBefore.used(now);
    return quota.bucket(used, now - swept < 0 ? swept : now);
  }

  @Override
  protected boolean mayEvict(Bucket bucket, long now) {
    return bucket.used(now) <= Math.max(0, bucket.quota.permits - cheapestCall);
  }

  @Override
  protected double sweepsUpTo(Bucket bucket, boolean crowded, long now) {
    long idle = now - bucket.lastUsed();
    long warmUp = bucket.quota.settings.warmUpNanos();
    boolean warm = warmUp > 0 && idle < warmUp;
    return !warm && (crowded || idle >= LINGER_NANOS) ? 0 : -1;
  }

  /** On return the bucket has the current quota, or is no longer in the table. */
  private void bringUpToDate(Bucket bucket, Consumer<Bucket> replace, long now) {
    synchronized (bucket) {
      Quota current = quota;
      if (bucket.state() != Bucket.RETIRED && bucket.quota != current) {
        replace.accept(bucket.moveTo(current, now));
      }
    }
  }

  void release(@Nullable Object argument, long cost, long acquiredAt, long now) {
    Bucket bucket = find(Keys.of(argument));
    if (bucket != null) {
      bucket.release(cost, acquiredAt, now);
    }
  }

  void update(Quota changed, long now) {
    quota = changed;
    forEach((bucket, replace) -> bringUpToDate(bucket, replace, now));
  }

  @Override
  public void sweep(long now) {
    sweptAt = now;
    super.sweep(now);
  }
}
