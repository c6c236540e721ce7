package dev.fusebox.integrations.kotlin;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.integrations.concurrent.PendingContexts;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.AbstractCoroutine;
import kotlinx.coroutines.DispatchedTask;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.internal.ScopeCoroutine;
import org.jspecify.annotations.Nullable;

/**
 * Makes the request follow a coroutine. A coroutine belongs to the request in which it was started,
 * whoever resumes it. That is kept in a table beside its job: an element in its context would be
 * seen by the application, and would keep the agent's classes after a detach.
 */
public final class CoroutineRequests implements Handlers {
  private static final PendingContexts JOBS = new PendingContexts();

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "start" -> (self, args) -> start(self);
      case "startFunction" -> (self, args) -> start(args[1]);
      case "end" -> (self, args) -> replace(self, null);
      case "task" ->
          (self, args) -> resume(((DispatchedTask<?>) self).getDelegate$kotlinx_coroutines_core());
      case "resumeThis" -> (self, args) -> resume((Continuation<?>) self);
      case "resumeFirst" -> (self, args) -> resume((Continuation<?>) args[0]);
      case "resumeSecond" -> (self, args) -> resume((Continuation<?>) args[1]);
      case "delay" -> (self, args) -> delay((Continuation<?>) args[1]);
      default -> (self, args) -> PendingContexts.hide();
    };
  }

  /**
   * Has a coroutine go on in this thread's context, which may be a sampled call's. Returns the way
   * to undo that, or null if nothing has changed.
   */
  static @Nullable Runnable enter(Continuation<?> frame) {
    Job job = frame.getContext().get(Job.Key);
    RequestContext inner = RequestContext.current();
    // A job that is no coroutine may be shared by several.
    if (!(job instanceof AbstractCoroutine<?>) || inner == contextOf(frame)) {
      return null;
    }
    RequestContext outer = JOBS.peek(job);
    replace(job, inner);
    return () -> replace(job, outer);
  }

  private static @Nullable Exit start(Object coroutine) {
    if (coroutine instanceof AbstractCoroutine<?>) {
      JOBS.add(coroutine, RequestContext.current());
    }
    return null;
  }

  private static @Nullable Exit replace(Object job, @Nullable RequestContext context) {
    var unused = JOBS.take(job);
    JOBS.add(job, context);
    return null;
  }

  private static @Nullable Exit resume(Continuation<?> frame) {
    RequestContext own = contextOf(frame);
    RequestContext wanted = own == null ? RequestContext.NONE : own;
    return RequestContext.capture() == wanted ? null : Exit.closing(wanted.enter());
  }

  /** A loop of delays that a request started would otherwise stay that request's. */
  private static @Nullable Exit delay(Continuation<?> frame) {
    Job job = owner(frame);
    RequestContext context = job == null ? null : JOBS.peek(job);
    if (job != null && context != null) {
      RequestContext later = context.afterDelay();
      if (later != context) {
        replace(job, later);
      }
    }
    return null;
  }

  private static @Nullable RequestContext contextOf(Continuation<?> frame) {
    Job job = owner(frame);
    return job == null ? null : JOBS.peek(job);
  }

  /** A scope, such as {@code withContext}, has a job of its own but is part of its caller. */
  private static @Nullable Job owner(Continuation<?> frame) {
    Job job = frame.getContext().get(Job.Key);
    while (job instanceof ScopeCoroutine<?> scope && JOBS.peek(job) == null) {
      job = scope.uCont.getContext().get(Job.Key);
    }
    return job;
  }
}
