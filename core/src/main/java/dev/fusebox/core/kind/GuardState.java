package dev.fusebox.core.kind;

import dev.fusebox.core.invoke.MethodAccess;

/** What a guard remembers between calls. It outlives changes of settings, and may be shared. */
public interface GuardState {
  /** Forgets what has expired. It is called about once a second. */
  default void sweep(long now) {}

  /** Returns to the starting state. */
  default void reset(long now) {}

  /** Whether nothing is amiss, so that a tester whose state this is can go back to the shared. */
  default boolean hasRecovered(long now) {
    return true;
  }

  /** A method no longer uses this state. */
  default void leftBy(MethodAccess method) {}

  /** No method uses this state any more. */
  default void close() {}
}
