package dev.fusebox.core.site;

import dev.fusebox.core.invoke.Invocation;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adapts Kotlin's suspend functions. Its objects are continuations, whose type the core lacks. */
public interface SuspendType {
  /** A continuation for a body, which tells the ticket of its end and then resumes the caller's. */
  Object watching(Object continuation, SuspendTicket ticket);

  /** Whether what a function returned says that it has suspended. */
  boolean hasSuspended(@Nullable Object returned);

  /**
   * Launches a call on behalf of the coroutine that is running on this thread, and returns or
   * throws as a suspend function does.
   */
  @Nullable Object await(Object continuation, Invocation invocation, Consumer<Caller> launch);
}
