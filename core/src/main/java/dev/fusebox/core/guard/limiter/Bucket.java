package dev.fusebox.core.guard.limiter;

import dev.fusebox.core.guard.key.KeyState;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * The permits of one key, under one quota. Admitting a call is a CAS on {@link #state}.
 *
 * <p>A bucket is dropped or replaced by setting its state to {@link #RETIRED}, so that no permit is
 * taken from it unnoticed. That is done holding its monitor until the successor is in place, and
 * whoever meets a retired bucket passes through the monitor and looks again.
 */
abstract class Bucket implements KeyState {
  /** The state of a bucket that is out of use, and its answer to any call. */
  static final long RETIRED = Long.MIN_VALUE;

  private static final AtomicLongFieldUpdater<Bucket> STATE =
      AtomicLongFieldUpdater.newUpdater(Bucket.class, "state");

  final Quota quota;
  private volatile long state;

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

  /** How far it has warmed up, from 0 to 1. One that has no warm-up is warm if it is in use. */
  double warmth(long warmUpNanos, long now) {
    boolean unused = !quota.settings.keyed() && lastUsed() == quota.since && used(now) == 0;
    return unused ? 0 : Math.max(0, Math.min(1, 1 - (double) (now - lastUsed()) / warmUpNanos));
  }

  long state() {
    return state;
  }

  /** Gives a new bucket its first state. */
  final void start(long first) {
    state = first;
  }

  boolean swap(long expected, long next) {
    return STATE.compareAndSet(this, expected, next);
  }

  /** The permits that are spent or promised now. */
  @Override
  public final synchronized double used(long now) {
    long current = state();
    return current == RETIRED ? 0 : used(current, now);
  }

  /** Retires this bucket and returns its successor. The caller holds the monitor. */
  final Bucket moveTo(Quota next, long now) {
    long warmUp = next.settings.warmUpNanos();
    double warmth = warmUp == 0 ? 0 : warmth(warmUp, now);
    long last = state();
    while (!swap(last, RETIRED)) {
      last = state();
    }
    return next.continuing(quota, used(last, now), warmth, now);
  }

  @Override
  public final synchronized boolean dropFrom(
      Map<Object, ?> table, Object key, double mostUsed, long now) {
    long current = state();
    return current != RETIRED
        && used(current, now) <= mostUsed
        && swap(current, RETIRED)
        && table.remove(key, this);
  }
}
