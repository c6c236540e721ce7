package dev.fusebox.core.guard.bulkhead;

/**
 * What a bulkhead allows.
 *
 * @param size the calls that may run at once
 * @param maxWaiters the calls that may queue for a slot
 * @param keyed whether each key has that many slots and that queue to itself
 */
public record BulkheadSettings(int size, int maxWaiters, boolean keyed) {
  public BulkheadSettings {
    if (size < 1) {
      throw new IllegalArgumentException("value is " + size + "; allow at least 1 call at once");
    }
    if (maxWaiters < 0) {
      throw new IllegalArgumentException("queue is " + maxWaiters + "; use 0 for no queue");
    }
  }
}
