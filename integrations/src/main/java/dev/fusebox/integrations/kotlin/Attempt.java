package dev.fusebox.integrations.kotlin;

import dev.fusebox.core.invoke.Suspending;
import dev.fusebox.core.scope.Cancelling;
import java.util.concurrent.CancellationException;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.ChildHandle;
import kotlinx.coroutines.CoroutineScopeKt;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.JobSupport;
import org.jspecify.annotations.Nullable;

/**
 * One run of a body or a fallback in its caller's coroutine. It has exactly the caller's context,
 * unless it has a deadline: then it has a scope of its own to be cancelled by, as in {@code
 * withTimeout}.
 */
abstract class Attempt {
  private final Continuation<?> caller;
  private final boolean timed;
  private volatile boolean stopped;
  private volatile @Nullable Job scope;
  private @Nullable Runnable leaveRequest;

  Attempt(Continuation<?> caller, boolean timed) {
    this.caller = caller;
    this.timed = timed;
  }

  /** The work is over. This comes once. */
  abstract void ended(@Nullable Object value, @Nullable Throwable failure);

  /** Runs the work on this thread, until it ends or first suspends. */
  final void start(Suspending work) {
    Frame end =
        new Frame(caller) {
          @Override
          Object resumed(@Nullable Object value, @Nullable Throwable failure) {
            end(value, failure);
            return SUSPENDED;
          }
        };
    Object returned;
    try {
      returned =
          timed
              ? CoroutineScopeKt.coroutineScope((unused, inside) -> runInScope(work, inside), end)
              : run(work, end);
    } catch (Throwable thrown) {
      end(null, thrown);
      return;
    }
    if (returned != Frame.SUSPENDED) {
      end(returned, null);
    }
  }

  private @Nullable Object runInScope(Suspending work, Continuation<?> inside) {
    scope = inside.getContext().get(Job.Key);
    try {
      if (stopped) {
        throw new CancellationException();
      }
      return run(work, new Frame(inside));
    } catch (Throwable thrown) {
      return Frame.valueOf(Frame.result(null, thrown));
    }
  }

  private @Nullable Object run(Suspending work, Frame frame) throws Throwable {
    leaveRequest = CoroutineRequests.enter(frame);
    return work.start(frame);
  }

  private void end(@Nullable Object value, @Nullable Throwable failure) {
    leaveRequest();
    ended(value, failure);
  }

  /** What the coroutine does from now on is its caller's work again. */
  final void leaveRequest() {
    Runnable leave = leaveRequest;
    leaveRequest = null;
    if (leave != null) {
      leave.run();
    }
  }

  final boolean isStopped() {
    return stopped;
  }

  /** Cancels work that has passed its deadline. */
  void stop() {
    stopped = true;
    if (scope instanceof JobSupport job) {
      Cancelling.run(() -> job.cancel(new CancellationException("the call has timed out")));
      // The caller's scope would wait for this child, even while it blocks or ignores cancellation.
      ChildHandle link = job.getParentHandle$kotlinx_coroutines_core();
      if (link != null) {
        link.dispose();
      }
    }
  }
}
