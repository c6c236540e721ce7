package dev.fusebox.core.guard.limiter;

/** A bucket that refills all at once, at the start of each period. */
final class FixedWindow extends MarkBucket {
  FixedWindow(Quota quota, long used, long now) {
    super(quota, now);
    start(live(base(now) + used));
  }

  @Override
  long base(long now) {
    return Math.floorDiv(now - quota.origin, quota.periodNanos) * quota.capacity;
  }

  @Override
  long nanosToAdvance(long units, long now) {
    return Quota.ceilDiv(units, quota.capacity) * quota.periodNanos
        - Math.floorMod(now - quota.origin, quota.periodNanos);
  }

  /** A call's permits all come from one window, so it skips a remainder that is too small. */
  @Override
  long place(long lead, long weight) {
    if (lead + weight <= quota.capacity) {
      return lead + weight;
    }
    long left = quota.capacity - lead % quota.capacity;
    return lead + weight + (weight > left ? left : 0);
  }

  @Override
  boolean opensWindow(long lead) {
    return lead == 0;
  }

  @Override
  long refund(long lead, long weight, long acquiredAt, long lastTaken, long now) {
    boolean sameWindow = lead <= quota.capacity && base(acquiredAt) == base(now);
    boolean lastTaker = lastTaken - acquiredAt <= 0;
    return sameWindow || lastTaker ? weight : 0;
  }
}
