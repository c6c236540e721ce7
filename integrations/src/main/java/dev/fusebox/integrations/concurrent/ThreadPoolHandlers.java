package dev.fusebox.integrations.concurrent;

import dev.fusebox.core.AgentThread;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The hooks on {@code ThreadPoolExecutor} and its scheduled subclass. A worker's loop cannot be
 * hooked after an attach, because it is already running. So a task's context begins in {@code
 * beforeExecute}, and ends when the worker asks for its next task or dies.
 */
public final class ThreadPoolHandlers implements Handlers {
  /** Spring's hooks get handlers of their own, which must find what the JDK's have left. */
  private static final PendingContexts TASKS = new PendingContexts();

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "submit" -> (self, args) -> submit(args[0]);
      case "schedule" -> (self, args) -> schedule((RunnableScheduledFuture<?>) args[0]);
      case "reject" -> (self, args) -> reject(args[0]);
      case "run" -> (self, args) -> run(args[1]);
      case "idle" -> (self, args) -> idle();
      default -> (self, args) -> PendingContexts.hide();
    };
  }

  private static @Nullable Exit submit(@Nullable Object task) {
    TASKS.add(task, RequestContext.current());
    return null;
  }

  private static @Nullable Exit schedule(RunnableScheduledFuture<?> task) {
    RequestContext context = RequestContext.current();
    if (context != null && !task.isPeriodic()) {
      TASKS.add(task, task.getDelay(TimeUnit.NANOSECONDS) > 0 ? context.afterDelay() : context);
    }
    return null;
  }

  private static @Nullable Exit reject(Object task) {
    TASKS.withdraw(task, RequestContext.current());
    return null;
  }

  private static @Nullable Exit run(Object task) {
    RequestContext context = TASKS.take(task);
    // One task of the agent's own pool does the work of many callers, each in its own context.
    if (context != null && !(Thread.currentThread() instanceof AgentThread)) {
      context.enterTask();
    }
    return null;
  }

  private static @Nullable Exit idle() {
    RequestContext.leaveTask();
    return null;
  }
}
