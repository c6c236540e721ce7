package dev.fusebox.core.call;

import dev.fusebox.core.scope.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Does the waiting and runs the method's body for a {@link Call}, which never blocks. Blocking and
 * asynchronous methods have different drivers.
 */
public interface Driver {
  /** Whether the caller's thread may be made to wait. */
  boolean mayBlock();

  /** Whether the caller has given up. */
  boolean isAbandoned();

  /** The deadline of a method further up that is waiting for this one, if any. */
  @Nullable Deadline enclosingDeadline();

  /** Whether it is a server's or a client's hook, which draws faults and records calls itself. */
  default boolean isHook() {
    return false;
  }
}
