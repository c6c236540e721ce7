package dev.fusebox.agent.guard.bulkhead;

/** A place in a bulkhead. Calls share the object, so each must release it exactly once. */
public interface Slot {
  /** Frees the place. If a call is waiting, its future completes on this thread. */
  void release();
}
