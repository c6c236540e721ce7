package dev.fusebox.core.guard.limiter;

import dev.fusebox.RateLimited.Algorithm;
import java.math.BigInteger;

/**
 * A limiter's settings, worked out once into the whole numbers that all its buckets count with.
 *
 * <p>Windows count in permits. A token bucket counts in units of time so fine that a permit is a
 * whole number of them: at 750/s a unit is a third of a nanosecond and a permit 4,000,000 units, so
 * no remainder is ever lost. Where such units would overflow, a permit's price is rounded up.
 */
final class Quota {
  private static final long HOUR = 3_600_000_000_000L;
  private static final long MOST_UNITS = 1L << 61;

  /** Up to this many permits, threads that start together may well take them all. */
  private static final long SMALL_BURST = 1024;

  final LimiterSettings settings;
  final long periodNanos;
  final long maxWaitNanos;

  /** When the first fixed window began. */
  final long origin;

  /** When these settings came into force. */
  final long since;

  /** Idle for this long, a bucket is full. Within it, no arithmetic on units overflows. */
  final long horizonNanos;

  /** How far behind a bucket's note of its last use may be. */
  final long grainNanos;

  final long unitsPerNano;
  final long unitsPerPermit;

  /** The permits in a full bucket. */
  final long permits;

  /** The units in a full bucket. */
  final long capacity;

  /** The capacity, and what waiting callers may be promised beyond it. */
  final long room;

  /** The dearest call that can ever pass. */
  final long maxCost;

  Quota(LimiterSettings settings, long now) {
    this(settings, now, now);
  }

  private Quota(LimiterSettings settings, long origin, long since) {
    this.since = since;
    this.settings = settings;
    this.origin = origin;
    periodNanos = settings.rate().periodNanos();
    maxWaitNanos = settings.maxWaitNanos();
    long rate = settings.rate().permits();
    long refillNanos = settings.refillNanos();
    horizonNanos = 2 * refillNanos + maxWaitNanos + HOUR;
    if (settings.windowed()) {
      unitsPerNano = 0;
      unitsPerPermit = 1;
      permits = Math.min(rate, MOST_UNITS / (horizonNanos / periodNanos + 1));
      capacity = permits;
      room = capacity * (1 + maxWaitNanos / periodNanos);
      maxCost = permits;
    } else {
      unitsPerNano = Math.min(rate / gcd(rate, periodNanos), MOST_UNITS / horizonNanos);
      unitsPerPermit =
          BigInteger.valueOf(periodNanos)
              .multiply(BigInteger.valueOf(unitsPerNano))
              .add(BigInteger.valueOf(rate - 1))
              .divide(BigInteger.valueOf(rate))
              .longValueExact();
      permits =
          Math.min(settings.burst(), (horizonNanos - maxWaitNanos) * unitsPerNano / unitsPerPermit);
      capacity = permits * unitsPerPermit;
      room = capacity + maxWaitNanos * unitsPerNano;
      maxCost = room / unitsPerPermit;
    }
    grainNanos =
        permits <= SMALL_BURST || maxWaitNanos > 0
            ? 0
            : Math.min(refillNanos / SMALL_BURST, 1_000_000);
  }

  private static long gcd(long a, long b) {
    return b == 0 ? a : gcd(b, a % b);
  }

  /** The quota for changed settings. Fixed windows of the same length keep their edges. */
  Quota next(LimiterSettings changed, long now) {
    return new Quota(changed, changed.rate().periodNanos() == periodNanos ? origin : now, now);
  }

  /** A bucket from which so many permits have just been taken. */
  Bucket bucket(double used, long now) {
    return bucket(used, 0, now);
  }

  private Bucket bucket(double used, double warmth, long now) {
    Bucket full = atFullRate(used, now);
    return settings.warmUpNanos() == 0 ? full : new WarmingBucket(full, warmth, now);
  }

  private Bucket atFullRate(double used, long now) {
    long units = Math.min(room, (long) Math.ceil(used * unitsPerPermit));
    if (settings.algorithm() == Algorithm.SLIDING_WINDOW) {
      return new SlidingWindow(this, Math.min(units, capacity), now);
    }
    return settings.windowed()
        ? new FixedWindow(this, units, now)
        : (settings.keyed()
            ? new TokenBucket(this, units, now)
            : new OverallBucket(this, units, now));
  }

  /**
   * Continues a bucket of another quota, granting nothing new: a window has spent what the old
   * bucket had spent, and a token bucket holds no more than the old one held.
   */
  Bucket continuing(Quota old, double used, double warmth, long now) {
    return bucket(
        settings.windowed() ? used : Math.max(0, used + (permits - old.permits)), warmth, now);
  }

  /** The units that must come back before so many per cent of the room are free, if positive. */
  long shortfall(long used, int percent) {
    if (percent <= 0) {
      return 0;
    }
    return used + room / 100 * percent + ceilDiv(room % 100 * percent, 100) - room;
  }

  static long ceilDiv(long dividend, long divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }
}
