package dev.fusebox.core.guard.breaker;

/**
 * A circuit breaker's permission for one call, through which the call reports its outcome. Each
 * call reports exactly once. A report that comes after the breaker has moved on changes nothing.
 */
public abstract class BreakerPermit {
  BreakerPermit() {}

  /** The dependency answered. */
  public abstract void succeeded(boolean slow, long now);

  /** The dependency failed. */
  public abstract void failed(boolean slow, long now);

  /** The call ended, and says nothing about the dependency. */
  public abstract void released();

  /**
   * The call is still running, and already slow. It counts as such at once; its report then goes to
   * the returned permit, which does not count it again.
   */
  public abstract BreakerPermit overdue(long now);
}
