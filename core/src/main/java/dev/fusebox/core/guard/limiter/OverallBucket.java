package dev.fusebox.core.guard.limiter;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * The token bucket of a limit without keys. All threads contend for this one bucket, so it keeps
 * its mark on a cache line of its own.
 *
 * <p>If the limit is very high and threads collide on its mark, they take permits in batches, but
 * only while the bucket is all but full. A batch is good for a moment, and is charged as if all of
 * it were spent at that moment's end. So no more calls pass than the limit allows, and what batches
 * waste is under a 256th of the burst.
 */
final class OverallBucket extends TokenBucket {
  /** A power of two, so that a batch's expiry and what is left of it fit in one word. */
  private static final int BATCH = 16;

  private static final long BATCH_NANOS = 100_000;
  private static final int SHARE_OF_BURST = 256;
  private static final int STRIPES = 64;

  /** Words between stripes, which keep each on cache lines of its own. */
  private static final int SPACING = 16;

  private static final VarHandle MARK;

  static {
    try {
      MARK = MethodHandles.lookup().findVarHandle(OverallBucket.class, "mark", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("OverallBucket lacks its own field", e);
    }
  }

  /** Whether threads have collided since the last refusal. A racy hint. */
  private boolean contended;

  /** Null until threads collide. Racy, which at worst wastes a few batches. */
  private @Nullable AtomicLongArray batches;

  @SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
  private long p0, p1, p2, p3, p4, p5, p6;

  private volatile long mark;
  private volatile long batchedAt;

  @SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
  private long q0, q1, q2, q3, q4, q5;

  OverallBucket(Quota quota, long usedUnits, long now) {
    super(quota, usedUnits, now);
    mark = super.state();
    batchedAt = now - 2 * BATCH_NANOS;
  }

  @Override
  long state() {
    return mark;
  }

  @Override
  boolean swap(long expected, long next) {
    return MARK.compareAndSet(this, expected, next);
  }

  /**
   * A read and then a CAS would ask another core for the mark's cache line twice: to share it, and
   * to own it. A CAS that changes nothing reads the mark and owns the line in one step.
   */
  @Override
  long markToRaise() {
    return contended ? (long) MARK.compareAndExchange(this, RETIRED, RETIRED) : mark;
  }

  @Override
  void collided() {
    if (!contended) {
      contended = true;
    }
    long momentUnits = BATCH_NANOS * quota.unitsPerNano;
    if (batches == null
        && momentUnits / BATCH >= quota.unitsPerPermit
        && momentUnits <= quota.capacity / (4 * SHARE_OF_BURST)) {
      batches = new AtomicLongArray((STRIPES + 1) * SPACING);
    }
  }

  @Override
  long take(long cost, int reservePercent, long now) {
    AtomicLongArray stripes = batches;
    if (stripes != null && cost == 1 && reservePercent == 0 && takeFromBatch(stripes, now)) {
      return 0;
    }
    long answer = super.take(cost, reservePercent, now);
    if (answer < 0 && contended) {
      // Refusals only read the mark, so a flood of them can share its line.
      contended = false;
    }
    return answer;
  }

  @SuppressWarnings("deprecation") // threadId() needs Java 19.
  private boolean takeFromBatch(AtomicLongArray stripes, long now) {
    int stripe = (1 + ((int) Thread.currentThread().getId() & (STRIPES - 1))) * SPACING;
    long batch = stripes.getPlain(stripe);
    long left = batch & (BATCH - 1);
    long expiresIn = batch - left - now;
    if (left > 0 && expiresIn > 0 && expiresIn <= BATCH_NANOS) {
      return stripes.weakCompareAndSetPlain(stripe, batch, batch - 1);
    }
    if (!chargeBatch(now)) {
      return false;
    }
    stripes.setOpaque(stripe, ((now + BATCH_NANOS) & -BATCH) + BATCH - 1);
    return true;
  }

  private boolean chargeBatch(long now) {
    long last = mark;
    // A single permit brings the note of the last use up to date.
    if (last == RETIRED || now - lastUsed() > quota.grainNanos) {
      return false;
    }
    long base = base(now);
    long lead =
        Math.max(last - base, BATCH_NANOS * quota.unitsPerNano) + BATCH * quota.unitsPerPermit;
    if (lead > quota.capacity / SHARE_OF_BURST) {
      return false;
    }
    batchedAt = now;
    return swap(last, live(base + lead));
  }

  /** A batch's charge may have swallowed the permit, which then cannot be given back. */
  @Override
  long refund(long lead, long weight, long acquiredAt, long lastTaken, long now) {
    return batches != null && acquiredAt - batchedAt <= BATCH_NANOS
        ? 0
        : super.refund(lead, weight, acquiredAt, lastTaken, now);
  }
}
