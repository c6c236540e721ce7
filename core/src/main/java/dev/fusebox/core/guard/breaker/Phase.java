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
   * @param reopenings how often a probe has failed since the breaker was last closed
   * @param expiries how often that was because it did not answer
   */
  record Open(long since, WindowCounts cause, int reopenings, int expiries, boolean forced)
      implements Phase {
    /** The phase that follows when a probe after this one has failed. */
    Open again(long now, boolean expired) {
      return new Open(
          now, cause, Math.min(reopenings + 1, Long.SIZE), expiries + (expired ? 1 : 0), false);
    }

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
