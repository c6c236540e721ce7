package dev.fusebox.core.invoke;

import dev.fusebox.core.scope.Scope;

/**
 * Marks the next call of a woven method on this thread as the agent's own, so that it skips the
 * guards. The agent runs a body again, or on another thread, by calling the method itself.
 */
public final class Reentry extends Scope {
  private final MethodAccess method;
  private boolean taken;

  Reentry(MethodAccess method) {
    this.method = method;
  }

  /** Whether the agent is calling a woven method, and the call has not yet reached its site. */
  public static boolean isUnderWay() {
    return innermost() instanceof Reentry entry && !entry.taken;
  }

  /** Whether the call that is entering this method is that one. No further call is. */
  static boolean take(MethodAccess method) {
    if (innermost() instanceof Reentry entry && entry.method == method && !entry.taken) {
      entry.taken = true;
      return true;
    }
    return false;
  }
}
