package dev.fusebox.core.call;

import dev.fusebox.core.scope.Deadline;
import org.jspecify.annotations.Nullable;

/** What a {@link Call} asks of the code that waits for it and runs its body. */
public interface Driver {
  /** Whether the caller's thread may be made to wait. */
  boolean mayBlock();

  /** Whether the caller has given up. */
  boolean isAbandoned();

  /** The deadline of a method further up that is waiting for this one, if any. */
  @Nullable Deadline enclosingDeadline();
}
