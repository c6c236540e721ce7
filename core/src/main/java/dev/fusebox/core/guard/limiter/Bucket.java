package dev.fusebox.core.guard.limiter;

import java.util.Map;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * The permits of one key, under one quota. Admitting a call is a CAS on {@link #state}.
 *
 * <p>A bucket is dropped or replaced by setting its state to {@link #RETIRED}, so that no permit is
 * taken from it unnoticed. That is done holding its monitor until the successor is in place, and
 * whoever meets a retired bucket passes through the monitor and looks again.
 */
abstract class Bucket {
  /** The state of a bucket that is out of use, and its answer to any call. */
  static final long RETIRED = Long.MIN_VALUE;

  private static final AtomicLongFieldUpdater<Bucket> STATE =
      AtomicLongFieldUpdater.newUpdater(Bucket.class, "state");

  final Quota quota;
  volatile long state;

  Bucket(Quota quota) {
    this.quota = quota;
  }

  /** As {@link Limiter#acquire}; or {@link #RETIRED}. */
  final long acquire(long cost, int reservePercent, long now) {
    if (cost <= 0) {
      return 0;
    }
    return cost > quota.maxCost ? ~quota.periodNanos : take(cost, reservePercent, now);
  }

  /** As {@link Limiter#release}. */
  final void release(long cost, long acquiredAt, long now) {
    if (cost > 0) {
      giveBack(Math.min(cost, quota.maxCost), acquiredAt, now);
    }
  }

  /** Acquires a cost that the quota can allow. */
  abstract long take(long cost, int reservePercent, long now);

  /** Releases a cost that the quota can allow. */
  abstract void giveBack(long cost, long acquiredAt, long now);

  /** The permits that are spent or promised, in the given state. */
  abstract double used(long state, long now);

  /** About when a permit was last taken. */
  abstract long lastUsed();

  final boolean swap(long expected, long next) {
    return STATE.compareAndSet(this, expected, next);
  }

  /** The permits that are spent or promised now. */
  final synchronized double used(long now) {
    long current = state;
    return current == RETIRED ? 0 : used(current, now);
  }

  /** Retires this bucket and returns its successor. The caller holds the monitor. */
  final Bucket moveTo(Quota next, long now) {
    return next.continuing(quota, used(STATE.getAndSet(this, RETIRED), now), now);
  }

  /** Retires this bucket and takes it out of its table, unless more than so much is spent. */
  final synchronized boolean dropFrom(
      Map<Object, Bucket> table, Object key, double mostUsed, long now) {
    long current = state;
    return current != RETIRED
        && used(current, now) <= mostUsed
        && swap(current, RETIRED)
        && table.remove(key, this);
  }
}
