package dev.fusebox.core.call;

/**
 * Capacity that running work occupies, such as a place in a bulkhead. A body that has timed out but
 * still runs keeps it. Calls share the object, so each must release it exactly once.
 */
public interface Slot {
  /** Frees the place. If a call is waiting, its future completes on this thread. */
  void release();
}
