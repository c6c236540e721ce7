package dev.fusebox.core.call;

import dev.fusebox.core.invoke.Invocation;
import org.jspecify.annotations.Nullable;

/** Answers for a call that has failed or was refused, after the call has been recorded. */
public interface Recovery {
  /** Returns or throws what the caller gets. */
  @Nullable Object answer(Invocation invocation, Failure failure) throws Throwable;
}
