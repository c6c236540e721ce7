package dev.fusebox.core.guard.breaker;

import org.jspecify.annotations.Nullable;

/** The calls in a breaker's window, and how many of them failed or were slow. */
public record WindowCounts(long calls, long failed, long slow) {
  /** The per cent of calls that failed; 0 if there were none. */
  public double failureRate() {
    return calls == 0 ? 0 : 100.0 * failed / calls;
  }

  /** The per cent of calls that were slow; 0 if there were none. */
  public double slowRate() {
    return calls == 0 ? 0 : 100.0 * slow / calls;
  }

  /** Whether a rate is at its threshold, however few the calls. */
  boolean alarming(BreakerSettings settings) {
    return reaches(failed, settings.failureRate()) || reaches(slow, settings.slowRate());
  }

  /** Why these calls open the breaker; null if they do not. */
  @Nullable String reasonToOpen(BreakerSettings settings) {
    if (calls < settings.minCalls() || !alarming(settings)) {
      return null;
    }
    return reaches(failed, settings.failureRate())
        ? failed + " of the last " + calls + " calls failed"
        : slow + " of the last " + calls + " calls were slow";
  }

  private boolean reaches(long count, int percent) {
    return count > 0 && count * 100 >= calls * percent;
  }
}
