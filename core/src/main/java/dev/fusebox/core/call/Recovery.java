package dev.fusebox.core.call;

import dev.fusebox.core.invoke.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * Supplies a substitute result, such as a fallback's, for a call that failed or was refused. It
 * runs after the call has been counted.
 */
public interface Recovery {
  /** Returns or throws what the caller gets. */
  @Nullable Object answer(Invocation invocation, Failure failure) throws Throwable;
}
