package dev.fusebox.core.scope;

import org.jspecify.annotations.Nullable;

/**
 * One entry on a thread's stack of scopes, which is the agent's only thread-local.
 *
 * <p>The thread-local holds a plain array that is empty between calls, so a pooled thread never
 * keeps the agent's class loader alive after a detach. A scope is opened and closed on one thread,
 * innermost first.
 */
public abstract class Scope implements AutoCloseable {
  private static final ThreadLocal<@Nullable Object[]> TOP = new ThreadLocal<>();

  private @Nullable Object @Nullable [] top;
  private @Nullable Scope outer;

  /** The innermost scope of this thread. */
  public static @Nullable Scope innermost() {
    @Nullable Object[] top = TOP.get();
    return top == null ? null : (Scope) top[0];
  }

  /** The innermost scope of this thread that has the given type. */
  public static <S> @Nullable S find(Class<S> type) {
    Scope scope = innermost();
    while (scope != null && !type.isInstance(scope)) {
      scope = scope.outer;
    }
    return type.cast(scope);
  }

  /** The scope that was innermost when this one opened. */
  public final @Nullable Scope outer() {
    return outer;
  }

  /** Makes this the innermost scope of this thread. */
  public final void open() {
    @Nullable Object[] holder = TOP.get();
    if (holder == null) {
      holder = new Object[1];
      TOP.set(holder);
    }
    outer = (Scope) holder[0];
    holder[0] = this;
    top = holder;
  }

  /** Leaves this scope, and any inside it that a stack overflow left open. */
  @Override
  public final void close() {
    if (top != null) {
      top[0] = outer;
      top = null;
    }
  }
}
