package dev.fusebox.agent.weave.check;

import dev.fusebox.agent.guard.limiter.LimiterSettings;
import dev.fusebox.agent.settings.GuardSettings;

/** What makes a rate limit unusable. */
public final class RateLimitCheck {
  private RateLimitCheck() {}

  public static void check(GuardSettings guard) {
    LimiterSettings limit = guard.limiter();
    double grantable = limit.burst() + limit.rate().perSecond() * limit.maxWaitNanos() / 1e9;
    if (guard.whole("cost") > grantable) {
      throw new IllegalArgumentException(
          "cost: it is more than the limit ever grants at once, so every call would be refused;"
              + " lower it, or raise the rate or the burst");
    }
  }
}
