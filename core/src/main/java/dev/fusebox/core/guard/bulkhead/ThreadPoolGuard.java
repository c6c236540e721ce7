package dev.fusebox.core.guard.bulkhead;

import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.invoke.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * Runs each attempt's body on a thread of the agent, so that the caller can stop waiting even if
 * the body is stuck.
 */
final class ThreadPoolGuard extends Guard {
  private volatile boolean pastInitialisers;

  private final Deferred isolate =
      new Deferred() {
        @Override
        public Decision resume(Call call) {
          if (!call.mayBlock() || mayChangeThreads()) {
            call.isolate();
          }
          return Permit.FREE;
        }

        @Override
        public boolean isShared() {
          return true;
        }
      };

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    return isolate;
  }

  /**
   * False while a static initialiser makes the first calls: a pool's thread would wait for the
   * class, and the initialiser for that thread.
   */
  private boolean mayChangeThreads() {
    if (!pastInitialisers) {
      pastInitialisers =
          StackWalker.getInstance()
              .walk(frames -> frames.noneMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }
    return pastInitialisers;
  }
}
