package dev.fusebox.core.guard.retry;

import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.kind.GuardState;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Remembers the exceptions on which a retry has given up, so that an enclosing retry does not try
 * again and multiply the attempts. It tracks the exception and not the thread, since asynchronous
 * work changes threads.
 */
final class ExhaustedRetries implements GuardState {
  private final Map<Throwable, Mark> marks = Collections.synchronizedMap(new WeakHashMap<>());

  /** The time and the method keep one exception object, thrown again and again, retryable. */
  private record Mark(String target, long time) {}

  void mark(Throwable thrown, String target, long now) {
    marks.put(Causes.peel(thrown), new Mark(target, now));
  }

  /** Whether another method gave up on this exception, or a cause of it, since a time. */
  boolean isMarked(Throwable thrown, String target, long since) {
    return Causes.anyCause(
        thrown,
        cause -> {
          Mark mark = marks.get(cause);
          return mark != null && mark.time - since > 0 && !mark.target.equals(target);
        });
  }
}
