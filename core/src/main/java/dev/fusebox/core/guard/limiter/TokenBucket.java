package dev.fusebox.core.guard.limiter;

/**
 * A bucket that refills evenly: the generic cell rate algorithm, whose mark is the time when it
 * will be full again. With a burst of one and callers that wait, it is the leaky bucket.
 */
class TokenBucket extends MarkBucket {
  TokenBucket(Quota quota, long usedUnits, long now) {
    super(quota, now);
    start(live(base(now) + usedUnits));
  }

  @Override
  final long base(long now) {
    return now * quota.unitsPerNano;
  }

  @Override
  long nanosToAdvance(long units, long now) {
    return quota.unitsPerNano == 1 ? units : Quota.ceilDiv(units, quota.unitsPerNano);
  }

  @Override
  long place(long lead, long weight) {
    return lead + weight;
  }

  @Override
  boolean opensWindow(long lead) {
    return false;
  }

  @Override
  long refund(long lead, long weight, long acquiredAt, long lastTaken, long now) {
    long since = Math.min(Math.max(0, lastTaken - acquiredAt), quota.horizonNanos);
    if (since > 0 && lead > quota.capacity) {
      // Later callers hold the turns after this one. The next caller would share the last turn.
      return 0;
    }
    // What has refilled since, and may have been taken again, is not given a second time.
    return weight - since * quota.unitsPerNano;
  }
}
