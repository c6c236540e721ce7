package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.context.CallerContext;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The reply of a call that was admitted at once. It needs a {@link Call} only if it fails. */
final class PendingReply extends Reply
    implements BiConsumer<@Nullable Object, @Nullable Throwable> {
  private final CallerContext context;
  private final Invocation invocation;
  private final Pass pass;
  private final long start;
  private final CompletionStage<?> work;

  /** The caller's thread, until the guarded method returns. Only that thread can match it. */
  private @Nullable Thread calling;

  PendingReply(Invocation invocation, Pass pass, long start, CompletionStage<?> work) {
    this.context = invocation.context();
    this.invocation = invocation;
    this.pass = pass;
    this.start = start;
    this.work = work;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // This reply is what goes on.
  void follow() {
    calling = Thread.currentThread();
    work.whenComplete(this);
    calling = null;
  }

  @Override
  public void accept(@Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      pass.succeeded(start);
      complete(value);
    } else {
      StageCaller caller = new StageCaller(this, context);
      caller.failedElsewhere = calling != Thread.currentThread();
      context.run(() -> AsyncCall.takeOver(invocation, pass, start, caller, failure));
    }
  }

  @Override
  public boolean cancel(boolean interrupt) {
    boolean cancelled = super.cancel(interrupt);
    if (cancelled) {
      StageCaller.cancel(work);
    }
    return cancelled;
  }
}
