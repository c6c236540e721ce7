package dev.fusebox.integrations.redis;

import dev.fusebox.core.guard.limiter.Limiter;
import dev.fusebox.core.guard.limiter.LimiterSettings;

class LocalAlgorithmsIT extends AlgorithmSuite {
  private Limiter limiter;

  @Override
  void use(LimiterSettings settings) {
    if (limiter == null) {
      limiter = Limiter.of(settings, now);
    }
    limiter.update(settings, now);
  }

  @Override
  long acquire(long cost, int reservePercent) {
    return limiter.acquire(null, cost, reservePercent, now);
  }

  @Override
  int affordableCalls() {
    return Integer.MAX_VALUE;
  }
}
