package dev.fusebox.integrations.redis;

import dev.fusebox.core.guard.limiter.SharedLimiter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What this instance knows of one shared bucket: the permits that it has taken in advance, and for
 * how long the bucket stays empty.
 *
 * <p>When that knowledge runs out, many callers tend to notice at once. One of them leads: it asks
 * Redis and may take a batch, while the others wait for what it learns.
 */
final class CachedBucket {
  /** Permits taken in advance lapse after this long. */
  static final long BATCH_NANOS = 100_000_000;

  private static final AtomicLongFieldUpdater<CachedBucket> HELD =
      AtomicLongFieldUpdater.newUpdater(CachedBucket.class, "held");

  /** Redis refuses calls as dear as this, and of no higher priority, until a time. */
  private record Empty(long cost, int reservePercent, long until) {}

  private volatile long held;
  private volatile long heldUntil;

  /** The batch serves callers that need no more of the bucket to be free than this. */
  private volatile int freePercent;

  private volatile Empty empty;
  private long batch;
  private @Nullable List<Runnable> followers;

  CachedBucket(long now) {
    heldUntil = now;
    empty = new Empty(0, 0, now - BATCH_NANOS);
  }

  /** As {@link SharedLimiter#tryAcquire}. */
  long decide(long cost, int reservePercent, long now) {
    for (long left = held; left >= cost; left = held) {
      if (now - heldUntil >= 0 || reservePercent > freePercent) {
        break;
      }
      if (HELD.compareAndSet(this, left, left - cost)) {
        return 0;
      }
    }
    Empty known = empty;
    long rest = known.until() - now;
    return rest > 0 && cost >= known.cost() && reservePercent >= known.reservePercent()
        ? ~rest
        : SharedLimiter.ASK;
  }

  /**
   * Takes the lead, or if another caller has it, leaves something to run when that one is done.
   *
   * @return the spare permits to ask for; negative if another caller leads
   */
  synchronized long lead(long cost, long largestBatch, long now, Runnable otherwise) {
    if (followers != null) {
      followers.add(otherwise);
      return -1;
    }
    followers = new ArrayList<>();
    if (now - heldUntil >= 0) {
      held = 0;
      batch = 0;
    }
    // A batch that was used up in time is followed by one twice as large.
    batch = Math.min(largestBatch, batch == 0 ? cost : 2 * batch);
    return Math.max(0, batch - cost - held);
  }

  /** Keeps the leader's spare permits. */
  void hold(long permits, int free, long askedAt) {
    heldUntil = askedAt + BATCH_NANOS;
    freePercent = free;
    HELD.addAndGet(this, permits);
  }

  void emptyUntil(long cost, int reservePercent, long until) {
    empty = new Empty(cost, reservePercent, until);
  }

  /** Gives up the lead, and lets the followers look again. */
  void finishLeading() {
    List<Runnable> waiting;
    synchronized (this) {
      waiting = followers;
      followers = null;
    }
    if (waiting != null) {
      waiting.forEach(Runnable::run);
    }
  }

  /** Whether it has known nothing for a while. */
  synchronized boolean idle(long now) {
    return followers == null && now - heldUntil >= 0 && now - empty.until() >= BATCH_NANOS;
  }
}
