package dev.fusebox.core.site;

import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.scope.Cancelling;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The caller of a method that returns a {@link CompletionStage} or a {@link CompletableFuture}. */
@SuppressWarnings("FutureReturnValueIgnored") // The callback only tells the listener.
final class StageCaller extends Caller {
  final Reply reply;

  StageCaller(Reply reply, CallerContext context) {
    this.context = context;
    this.reply = reply;
    reply.cancels(this);
  }

  /** Whether there is nothing to wait for. A method that returns null has not failed either. */
  static boolean hasSucceeded(@Nullable Object returned) {
    return returned == null
        || (returned.getClass() == CompletableFuture.class
            && returned instanceof CompletableFuture<?> future
            && future.isDone()
            && !future.isCompletedExceptionally());
  }

  static void cancel(@Nullable Object stage) {
    try {
      if (stage instanceof Future<?> future) {
        Cancelling.run(() -> future.cancel(true));
      }
    } catch (UnsupportedOperationException minimalStage) {
      // It runs to its end, and keeps its slot until then.
    }
  }

  @Override
  protected Runnable follow(@Nullable Object returned, Listener listener) {
    if (returned instanceof CompletionStage<?> stage) {
      stage.whenComplete(listener::finished);
    } else {
      listener.finished(null, null);
    }
    int waiters = waiters(returned);
    return () -> {
      // A future that somebody else has since begun to wait for is shared, as a cache's load is.
      if (waiters(returned) <= waiters) {
        cancel(returned);
      }
    };
  }

  private static int waiters(@Nullable Object stage) {
    try {
      return stage instanceof CompletableFuture<?> future ? future.getNumberOfDependents() : 0;
    } catch (UnsupportedOperationException minimalStage) {
      return 0;
    }
  }

  @Override
  protected boolean cancellingStopsWork() {
    return false;
  }

  @Override
  protected void answer(@Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      reply.complete(value);
    } else {
      reply.completeExceptionally(failure);
    }
  }
}
