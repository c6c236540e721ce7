package dev.fusebox.core.guard.limiter;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A bucket whose whole state is one counter, the mark, which each call raises by the permits that
 * it takes. A second number, the base, is calculated from the time and rises as permits refill. The
 * mark may exceed the base by at most the bucket's capacity, and the bucket is full when the mark
 * is behind the base. Both numbers may wrap.
 *
 * <p>Threads read the clock before they get here, so their readings arrive out of order. The bucket
 * notes the latest reading that it has admitted, and judges earlier ones by that; otherwise a
 * caller that was overtaken would find the bucket emptier than it is. The same note shows when the
 * bucket has idled for so long that the base may have lapped the mark.
 */
abstract class MarkBucket extends Bucket {
  private static final AtomicLongFieldUpdater<MarkBucket> LATEST =
      AtomicLongFieldUpdater.newUpdater(MarkBucket.class, "latest");

  private volatile long latest;

  MarkBucket(Quota quota, long now) {
    super(quota);
    latest = now;
  }

  /** Where the base is at this time. */
  abstract long base(long now);

  /** How long the base takes to advance by so many units. */
  abstract long nanosToAdvance(long units, long now);

  /** The mark's lead after a call of this weight. */
  abstract long place(long lead, long weight);

  /** Whether a call that finds this lead must note its time exactly. */
  abstract boolean opensWindow(long lead);

  /**
   * The units that can go back without letting more through than if they had never been taken.
   *
   * @param lastTaken no call has been admitted later than this
   */
  abstract long refund(long lead, long weight, long acquiredAt, long lastTaken, long now);

  /** Reads the mark for a call that will probably raise it. */
  long markToRaise() {
    return state();
  }

  /** Hears that two threads were taking permits at the same moment. */
  void collided() {}

  @Override
  long take(long cost, int reservePercent, long now) {
    Quota quota = this.quota;
    long weight = cost * quota.unitsPerPermit;
    while (true) {
      long mark = markToRaise();
      long noted = latest;
      long idle = now - noted;
      if (mark == RETIRED) {
        return RETIRED;
      }
      if (idle > quota.horizonNanos) {
        restart(now);
        continue;
      }
      long at = idle < 0 ? noted : now;
      long base = base(at);
      long lead = Math.max(0, mark - base);
      long after = place(lead, weight);
      long answer = 0;
      if (after > quota.capacity || reservePercent > 0) {
        answer = judge(lead, after, reservePercent, at);
        if (answer < 0) {
          if (state() == mark) {
            return answer;
          }
          continue;
        }
      }
      if (idle > quota.grainNanos || opensWindow(lead)) {
        note(at);
      }
      if (swap(mark, live(base + after))) {
        return answer;
      }
      collided();
    }
  }

  private long judge(long lead, long after, int reservePercent, long now) {
    long wait = after > quota.capacity ? nanosToAdvance(after - quota.capacity, now) : 0;
    long retry = wait - quota.maxWaitNanos;
    long shortfall = quota.shortfall(lead, reservePercent);
    if (shortfall > 0) {
      retry = Math.max(retry, nanosToAdvance(shortfall, now));
    }
    return retry > 0 ? ~retry : wait;
  }

  private void note(long now) {
    long noted = latest;
    while (now - noted > 0 && !LATEST.compareAndSet(this, noted, now)) {
      noted = latest;
    }
  }

  private synchronized void restart(long now) {
    long mark = state();
    if (mark != RETIRED && now - latest > quota.horizonNanos && swap(mark, live(base(now)))) {
      note(now);
    }
  }

  @Override
  final void giveBack(long cost, long acquiredAt, long now) {
    while (true) {
      long mark = state();
      long noted = latest;
      if (mark == RETIRED || now - noted > quota.horizonNanos) {
        return;
      }
      long at = now - noted < 0 ? noted : now;
      long lead = mark - base(at);
      long lastTaken = at - noted > quota.grainNanos ? noted + quota.grainNanos : at;
      long units =
          Math.min(lead, refund(lead, cost * quota.unitsPerPermit, acquiredAt, lastTaken, at));
      if (units <= 0 || swap(mark, live(mark - units))) {
        return;
      }
    }
  }

  @Override
  final double used(long mark, long now) {
    long noted = latest;
    if (now - noted > quota.horizonNanos) {
      return 0;
    }
    return (double) Math.max(0, mark - base(now - noted < 0 ? noted : now)) / quota.unitsPerPermit;
  }

  @Override
  public final long lastUsed() {
    return latest;
  }

  /** Steps over the one value that a mark cannot take. */
  static long live(long mark) {
    return mark == RETIRED ? mark + 1 : mark;
  }
}
