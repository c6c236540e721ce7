package dev.fusebox.integrations.concurrent;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** The hooks on {@code ForkJoinPool}, which also runs parallel streams. */
public final class ForkJoinHandlers implements Handlers {
  private final PendingContexts tasks = new PendingContexts();

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "fork" -> (self, args) -> fork(self);
      case "submit" -> (self, args) -> submit((ForkJoinPool) self, args[args.length - 1], false);
      case "schedule" -> (self, args) -> submit((ForkJoinPool) self, args[0], true);
      case "run" -> (self, args) -> PendingContexts.runIn(tasks.take(self));
      default -> (self, args) -> PendingContexts.hide();
    };
  }

  private @Nullable Exit fork(Object task) {
    RequestContext context = RequestContext.current();
    if (context != null && context.takeFork()) {
      tasks.add(task, context);
    }
    return null;
  }

  private @Nullable Exit submit(ForkJoinPool pool, @Nullable Object task, boolean delayed) {
    RequestContext context = runsVirtualThreads(pool) ? null : RequestContext.current();
    tasks.add(task, context != null && delayed ? context.afterDelay() : context);
    return null;
  }

  /** That pool's tasks resume threads which have contexts of their own, and it must never block. */
  private static boolean runsVirtualThreads(ForkJoinPool pool) {
    return pool.getFactory().getClass().getName().startsWith("java.lang.VirtualThread");
  }
}
