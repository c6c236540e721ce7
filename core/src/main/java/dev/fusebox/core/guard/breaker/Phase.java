package dev.fusebox.core.guard.breaker;

import java.util.List;

/**
 * What a breaker is doing. Phases are compared by identity, so each is a generation of its own, and
 * the permits that it issued can act on no other.
 */
sealed interface Phase permits Closed, Phase.Open, Phase.HalfOpen {
  /** The calls in the window, or those that opened the breaker. */
  Tally tally(long now);

  /**
   * Refusing every call.
   *
   * @param expiries how often a probe has not answered since the breaker was last closed
   */
  record Open(long since, Tally cause, int expiries, boolean forced) implements Phase {
    @Override
    public Tally tally(long now) {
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
    public Tally tally(long now) {
      return after.cause();
    }
  }
}
