package dev.fusebox.integrations.concurrent;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs each dependent stage of a {@code CompletableFuture} in the context of the code that added
 * it, and never in that of whoever completes the future.
 */
public final class StageHandlers implements Handlers {
  /** The JDK's argument to {@code tryFire} when an executor runs the stage. */
  private static final int ASYNC = 1;

  private final PendingContexts stages = new PendingContexts();
  private final Set<String> hookedStages = new HashSet<>();

  /** The future that a stage completes. The JDK clears it once the stage has run. */
  private final VarHandle dependent;

  public StageHandlers(Internals internals) throws ReflectiveOperationException {
    dependent = internals.field(Class.forName(ExecutorHooks.FUTURE + "$UniCompletion"), "dep");
    for (String stage : ExecutorHooks.STAGES) {
      hookedStages.add(ExecutorHooks.FUTURE + "$" + stage);
    }
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return role.equals("push")
        ? (self, args) -> push(args[args.length - 1])
        : (self, args) -> fire(self, (int) args[0]);
  }

  /** A stage with two sources may be pushed twice. */
  private @Nullable Exit push(@Nullable Object stage) {
    RequestContext context = RequestContext.current();
    if (context != null
        && stage != null
        && hookedStages.contains(stage.getClass().getName())
        && stages.peek(stage) == null) {
      stages.add(stage, context);
    }
    return null;
  }

  /** A stage may be tried several times: by each of its sources, and then by its executor. */
  private @Nullable Exit fire(Object stage, int mode) {
    RequestContext context = stages.peek(stage);
    if (context == null) {
      // A stage whose source was already complete is never pushed. Its executor has its context.
      return mode == ASYNC ? null : PendingContexts.hide();
    }
    Scope scope = context.enter();
    return (returned, thrown) -> {
      scope.close();
      if (dependent.get(stage) == null) {
        stages.withdraw(stage, context);
      }
      return null;
    };
  }
}
