package dev.fusebox.core.guard.breaker;

import java.util.List;

/**
 * One stay of a circuit breaker in a state, such as closed or open. Each transition makes a new
 * phase, and phases are compared by identity, so a late report on an old permit cannot affect the
 * current one.
 */
sealed interface Phase permits Closed, Phase.Open, Phase.HalfOpen {
  /** The calls in the window, or those that opened the breaker. */
  WindowCounts tally(long now);

  /**
   * Refusing every call.
   *
   * @param expiries how often a probe has not answered since the breaker was last closed
   */
  record Open(long since, WindowCounts cause, int expiries, boolean forced) implements Phase {
    @Override
    public WindowCounts tally(long now) {
      return cause;
    }
  }

  /**
   * Trying the dependency again.
   *
   * @param running the probes that have not answered, oldest first
   */
  record HalfOpen(Open after, List<Probe> running, int succeeded) implements Phase {
    @Override
    public WindowCounts tally(long now) {
      return after.cause();
    }
  }
}
