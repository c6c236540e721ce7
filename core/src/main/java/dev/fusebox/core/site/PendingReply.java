package dev.fusebox.core.site;

import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Invocation;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The reply of a call that was admitted at once. It needs a {@link Call} only if it fails. */
final class PendingReply extends Reply
    implements BiConsumer<@Nullable Object, @Nullable Throwable> {
  private final CallerContext context;
  private final Invocation invocation;
  private final EntryTicket ticket;
  private final long start;
  private final CompletionStage<?> work;

  /** The caller's thread, until the guarded method returns. Only that thread can match it. */
  private @Nullable Thread calling;

  PendingReply(EntryTicket ticket, Invocation invocation, long start, CompletionStage<?> work) {
    this.context = Site.context(ticket.chain, invocation);
    this.invocation = invocation;
    this.ticket = ticket;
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
      ticket.succeeded(start);
      complete(value);
    } else {
      StageCaller caller = new StageCaller(this, context);
      caller.failedElsewhere = calling != Thread.currentThread();
      AsyncCall call =
          new AsyncCall(ticket.site, ticket.chain, ticket.admission, invocation, caller, start);
      context.run(() -> call.takeOver(failure));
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
