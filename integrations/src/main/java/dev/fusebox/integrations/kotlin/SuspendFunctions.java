package dev.fusebox.integrations.kotlin;

import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.invoke.MemberHandles;
import dev.fusebox.core.invoke.Suspending;
import dev.fusebox.core.site.Caller;
import dev.fusebox.core.site.SuspendTicket;
import dev.fusebox.core.site.SuspendType;
import java.util.function.Consumer;
import kotlin.coroutines.Continuation;
import org.jspecify.annotations.Nullable;

/** Guards each call of a suspend function, from its start to its last resumption. */
public final class SuspendFunctions implements SuspendType {
  @Override
  public Object watching(Object continuation, SuspendTicket ticket) {
    return new Frame(continuation) {
      @Override
      @Nullable Object resumed(@Nullable Object value, @Nullable Throwable failure) {
        return ticket.ended(value, failure);
      }
    };
  }

  @Override
  public boolean hasSuspended(@Nullable Object returned) {
    return returned == Frame.SUSPENDED;
  }

  @Override
  public @Nullable Object await(
      Object continuation, Invocation invocation, Consumer<Caller> launch) {
    return new Waiting((Continuation<?>) continuation, invocation).await(launch);
  }

  /** Guards see a result of a value class in its box, however it came. */
  private static final class Waiting extends CoroutineCaller {
    private final Invocation invocation;

    Waiting(Continuation<?> continuation, Invocation invocation) {
      super(continuation);
      this.invocation = invocation;
    }

    @Override
    Runnable start(@Nullable Object returned, Listener listener) {
      Attempt attempt =
          new Attempt(continuation, listener.isTimed()) {
            @Override
            void ended(@Nullable Object value, @Nullable Throwable failure) {
              listener.finished(value, failure);
            }
          };
      MemberHandles handles = invocation.handles();
      attempt.start(
          frame -> {
            Object result = returned instanceof Suspending call ? call.start(frame) : returned;
            return result == Frame.SUSPENDED ? result : handles.boxed(result);
          });
      return attempt::stop;
    }

    @Override
    protected void answer(@Nullable Object value, @Nullable Throwable failure) {
      if (failure == null && invocation.links.valueClass() != null) {
        // A caller that is resumed always expects the box. Otherwise it depends on the function.
        suspend();
      }
      finish(value, failure);
    }
  }
}
