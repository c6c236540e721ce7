package dev.fusebox.integrations.concurrent;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import org.jspecify.annotations.Nullable;

/**
 * Passes a context to a thread that exists for one task: a virtual thread, or one that an executor
 * starts for each task. Any other thread may be a pool's worker or an event loop, and gets none.
 */
public final class ThreadHandlers implements Handlers {
  private final PendingContexts threads = new PendingContexts();

  /** Says that the thread which is about to start will run one task. */
  private static final class ThreadPerTask extends Scope {}

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "perTask" -> (self, args) -> perTask();
      case "start" ->
          (self, args) -> Scope.innermost() instanceof ThreadPerTask ? start(self) : null;
      case "startVirtual" -> (self, args) -> start(self);
      case "runVirtual" -> this::runVirtual;
      default -> (self, args) -> PendingContexts.runIn(threads.take(self));
    };
  }

  private static @Nullable Exit perTask() {
    if (RequestContext.current() == null) {
      return null;
    }
    Scope scope = new ThreadPerTask();
    scope.open();
    return Exit.closing(scope);
  }

  private @Nullable Exit start(Object thread) {
    threads.add(thread, RequestContext.current());
    return null;
  }

  /**
   * On JDK 21 this hook still runs as the carrier thread, so the context is entered one step later.
   * Only the JDK's own private method sees the argument that does it.
   */
  private @Nullable Exit runVirtual(Object thread, Object[] args) {
    RequestContext context = threads.take(thread);
    if (context != null) {
      Runnable task = (Runnable) args[0];
      args[0] =
          (Runnable)
              () -> {
                try (Scope unused = context.enter()) {
                  task.run();
                }
              };
    }
    return null;
  }
}
