package dev.fusebox.core.guard.limiter;

import java.util.Arrays;

/**
 * A bucket that admits no more than its capacity in any span as long as the period.
 *
 * <p>Permits are logged in slices, and a slice's permits come back one period after its end. A
 * slice opens with the first call after the last one ended, and lasts a 64th of the period. For up
 * to 64 permits it has no length, and the log is exact.
 *
 * <p>The state is the count of all logged permits, so a call within the open slice is one CAS. The
 * open slice's own count is whatever the closed ones do not explain: a call that races with the
 * change of slice lands in the later one, which errs on the safe side. The log is guarded by the
 * monitor.
 */
final class SlidingWindow extends Bucket {
  private static final int SLICES = 64;
  private static final long[] EMPTY = {};

  /** The closed slices, oldest first: pairs of an end and a count. */
  private long[] closed = EMPTY;

  private int first;
  private int next;
  private long closedCount;
  private volatile long openUntil;

  /** No permit comes back before this. */
  private volatile long nextReturn;

  SlidingWindow(Quota quota, long used, long now) {
    super(quota);
    start(used);
    openUntil = used == 0 ? now - 1 : now;
    nextReturn = used == 0 ? now : now + quota.periodNanos;
  }

  @Override
  long take(long cost, int reservePercent, long now) {
    long capacity = quota.capacity;
    long most = capacity - cost;
    if (reservePercent > 0) {
      most = Math.min(most, -quota.shortfall(0, reservePercent));
    }
    while (true) {
      long used = state();
      if (used == RETIRED) {
        return RETIRED;
      }
      if (used <= most && now - openUntil <= 0) {
        if (swap(used, used + cost)) {
          return 0;
        }
        continue;
      }
      long retry = nextReturn - now;
      if (used == most + 1 && retry > 0 && quota.maxWaitNanos == 0 && state() == used) {
        return ~retry;
      }
      return takeFromLog(cost, reservePercent, now);
    }
  }

  private synchronized long takeFromLog(long cost, int reservePercent, long now) {
    while (state() != RETIRED) {
      long used = expire(now);
      long wait = nanosUntilReturned(used + cost - quota.capacity, now);
      long shortfall = quota.shortfall(used, reservePercent);
      long retry = Math.max(wait - quota.maxWaitNanos, nanosUntilReturned(shortfall, now));
      if (retry > 0) {
        return ~retry;
      }
      // The slice opens first, so that no caller sees these permits in an older one.
      if (now + wait - openUntil > 0) {
        open(now + wait, used);
      }
      if (swap(used, used + cost)) {
        return wait;
      }
    }
    return RETIRED;
  }

  private void open(long start, long used) {
    if (used > closedCount) {
      if (next == closed.length) {
        closed = Arrays.copyOfRange(closed, first, first + Math.max(4, 2 * (next - first)));
        next -= first;
        first = 0;
      }
      closed[next++] = openUntil;
      closed[next++] = used - closedCount;
      closedCount = used;
    }
    openUntil = start + (quota.capacity <= SLICES ? 0 : quota.periodNanos / SLICES);
    noteNextReturn();
  }

  /** Forgets the slices whose permits have come back, and returns the count that is left. */
  private long expire(long now) {
    while (true) {
      long used = state();
      long returned = 0;
      int kept = first;
      while (kept < next && (closed[kept + 1] == 0 || hasReturned(closed[kept], now))) {
        returned += closed[kept + 1];
        kept += 2;
      }
      long left = hasReturned(openUntil, now) ? 0 : used - returned;
      if (left == used || swap(used, left)) {
        first = kept;
        closedCount -= returned;
        noteNextReturn();
        return left;
      }
    }
  }

  private boolean hasReturned(long sliceEnd, long now) {
    return now - sliceEnd >= quota.periodNanos;
  }

  private void noteNextReturn() {
    nextReturn = (first < next ? closed[first] : openUntil) + quota.periodNanos;
  }

  private long nanosUntilReturned(long permits, long now) {
    if (permits <= 0) {
      return 0;
    }
    long missing = permits;
    for (int i = first; i < next; i += 2) {
      missing -= closed[i + 1];
      if (missing <= 0) {
        return closed[i] + quota.periodNanos - now;
      }
    }
    return openUntil + quota.periodNanos - now;
  }

  /** Takes the permits out of the earliest slices that can hold them, which come back soonest. */
  @Override
  synchronized void giveBack(long cost, long acquiredAt, long now) {
    if (state() == RETIRED || hasReturned(acquiredAt, now)) {
      return;
    }
    long freed = 0;
    for (int i = first; i < next; i += 2) {
      if (closed[i] - acquiredAt >= 0) {
        long taken = Math.min(cost - freed, closed[i + 1]);
        closed[i + 1] -= taken;
        freed += taken;
      }
    }
    closedCount -= freed;
    long used = state();
    while (!swap(used, Math.max(closedCount, used - cost))) {
      used = state();
    }
    expire(now);
  }

  @Override
  double used(long used, long now) {
    long left = used;
    for (int i = first; i < next && hasReturned(closed[i], now); i += 2) {
      left -= closed[i + 1];
    }
    return hasReturned(openUntil, now) ? 0.0 : (double) left;
  }

  @Override
  public long lastUsed() {
    return openUntil;
  }
}
