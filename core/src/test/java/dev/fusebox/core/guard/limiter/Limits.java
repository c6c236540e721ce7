package dev.fusebox.core.guard.limiter;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;

/** Settings and calls for the limiter tests. */
final class Limits {
  static final long MILLI = 1_000_000;
  static final long SECOND = 1000 * MILLI;
  static final long DAY = 86_400 * SECOND;

  private Limits() {}

  static LimiterSettings bucket(String rate, long burst) {
    return new LimiterSettings(Rate.parse(rate), Algorithm.TOKEN_BUCKET, burst, 0, false, 1);
  }

  static LimiterSettings of(String rate, Algorithm algorithm) {
    return waiting(rate, algorithm, 0);
  }

  static LimiterSettings waiting(String rate, Algorithm algorithm, long maxWait) {
    return new LimiterSettings(Rate.parse(rate), algorithm, -1, maxWait, false, 1);
  }

  static LimiterSettings keyed(String rate, Algorithm algorithm, int maxKeys) {
    return new LimiterSettings(Rate.parse(rate), algorithm, -1, 0, true, maxKeys);
  }

  /** How many of so many calls pass at one instant. */
  static int passes(Limiter limiter, Object key, int calls, long now) {
    int passed = 0;
    for (int i = 0; i < calls; i++) {
      passed += limiter.acquire(key, 1, 0, now) >= 0 ? 1 : 0;
    }
    return passed;
  }

  static int passes(Limiter limiter, int calls, long now) {
    return passes(limiter, null, calls, now);
  }
}
