package dev.fusebox.core.guard.limiter;

/**
 * A bucket of any algorithm, behind a token bucket whose rate and size follow its warmth.
 *
 * <p>Warmth runs from 0 to 1. It rises while the bucket is busy, and falls while it is idle, either
 * way in the time of the warm-up. A call keeps it busy for as long as the cold rate takes to pay
 * for that call, so traffic at the cold rate or above warms it fully, and a trickle does not.
 *
 * <p>The rate climbs evenly from a third. The size climbs from a thirtieth, since a burst saved up
 * while idle is just what a cold service cannot take. All of it is guarded by the monitor.
 */
final class WarmingBucket extends Bucket {
  private static final double COLD_RATE = 1.0 / 3;
  private static final double COLD_SIZE = 1.0 / 30;

  /** The share of the warm-up for which it stays warm after a rush of calls. */
  private static final double STAYS_BUSY = 0.1;

  /** A shortfall of permits that is only rounding. */
  private static final double ROUNDING = 1e-6;

  private final Bucket full;
  private final double permitsPerNano;
  private final double warmUpNanos;

  private double warmth;

  /** Negative while callers are waiting for theirs. */
  private double permits;

  /** How much longer it counts as busy, from the time of the latest reading. */
  private double busyNanos;

  private long readAt;
  private volatile long calledAt;

  WarmingBucket(Bucket full, double warmth, long now) {
    super(full.quota);
    this.full = full;
    this.permitsPerNano = quota.settings.rate().perSecond() / 1e9;
    this.warmUpNanos = (double) quota.settings.warmUpNanos();
    this.warmth = warmth;
    this.permits = Math.min(size(), quota.permits - full.used(now));
    this.readAt = now;
    this.calledAt = now;
  }

  @Override
  synchronized long take(long cost, int reservePercent, long now) {
    if (state() == RETIRED) {
      return RETIRED;
    }
    advance(now);
    calledAt = readAt;
    double coldNanos = cost / (permitsPerNano * COLD_RATE);
    double longest = Math.max(busyNanos, Math.max(coldNanos, STAYS_BUSY * warmUpNanos));
    busyNanos = Math.min(busyNanos + coldNanos, longest);

    // A call that only a warm bucket could pay for goes into debt, or it would never pass.
    double size = size();
    double credit = Math.max(0, Math.min(cost, quota.permits) - size);
    long wait = nanosToEarn(cost - credit - permits);
    long retry = wait - quota.maxWaitNanos;
    if (reservePercent > 0) {
      double queue = quota.maxWaitNanos * rate();
      retry = Math.max(retry, nanosToEarn((size + queue) * reservePercent / 100 - queue - permits));
    }
    long answer = retry > 0 ? ~retry : full.take(cost, reservePercent, now);
    if (answer < 0) {
      return answer;
    }
    permits -= cost;
    busyNanos = Math.max(busyNanos, (double) wait);
    return Math.max(wait, answer);
  }

  private double rate() {
    return permitsPerNano * (COLD_RATE + (1 - COLD_RATE) * warmth);
  }

  private double size() {
    return Math.max(1, quota.permits * (COLD_SIZE + (1 - COLD_SIZE) * warmth));
  }

  /**
   * Brings the warmth and the permits up to a time. A reading that was overtaken changes nothing.
   */
  private void advance(long now) {
    double elapsed = (double) (now - readAt);
    if (elapsed <= 0) {
      return;
    }
    readAt = now;
    double busy = Math.min(elapsed, busyNanos);
    double climbing = Math.min(busy, (1 - warmth) * warmUpNanos);
    busyNanos -= busy;
    drift(climbing, warmth + climbing / warmUpNanos);
    drift(busy - climbing, warmth);
    drift(elapsed - busy, warmth - (elapsed - busy) / ((1 - STAYS_BUSY) * warmUpNanos));
    permits = Math.min(permits, size());
  }

  /** Earns the permits of a time in which the warmth moves evenly to another. */
  private void drift(double nanos, double to) {
    if (nanos > 0) {
      double before = rate();
      warmth = Math.max(0, Math.min(1, to));
      permits += nanos * (before + rate()) / 2;
    }
  }

  /** How long so many permits take to come, if the bucket stays busy and so goes on warming. */
  private long nanosToEarn(double wanted) {
    if (wanted <= ROUNDING) {
      return 0;
    }
    double rate = rate();
    double untilWarm = (1 - warmth) * warmUpNanos;
    double earnedByThen = untilWarm * (rate + permitsPerNano) / 2;
    double slope = permitsPerNano * (1 - COLD_RATE) / warmUpNanos;
    return (long)
        Math.ceil(
            wanted < earnedByThen
                ? 2 * wanted / (rate + Math.sqrt(rate * rate + 2 * slope * wanted))
                : untilWarm + (wanted - earnedByThen) / permitsPerNano);
  }

  /** A permit goes back only if no later call has been given its turn after it. */
  @Override
  synchronized void giveBack(long cost, long acquiredAt, long now) {
    if (state() != RETIRED) {
      full.giveBack(cost, acquiredAt, now);
      if (permits >= 0 || calledAt - acquiredAt <= 0) {
        permits = Math.min(size(), permits + cost);
      }
    }
  }

  @Override
  double used(long state, long now) {
    return full.used(now);
  }

  @Override
  public long lastUsed() {
    return calledAt;
  }

  @Override
  synchronized double warmth(long warmUpNanos, long now) {
    advance(now);
    return warmth;
  }

  /** The per cent of the full rate that it admits at a time. */
  synchronized int percentOfRate(long now) {
    advance(now);
    return (int) Math.round(100 * rate() / permitsPerNano);
  }
}
