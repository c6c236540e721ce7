package dev.fusebox.agent.pipeline;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The future that the caller of an asynchronous method gets. It passes a cancellation on. */
class Reply extends CompletableFuture<@Nullable Object> {
  final CallerContext context = new CallerContext();
  private volatile @Nullable Runnable onCancel;

  /** Says what a cancellation must do from now on, and does it if one has come already. */
  final void whenCancelled(Runnable action) {
    onCancel = action;
    if (isCancelled()) {
      action.run();
    }
  }

  @Override
  public boolean cancel(boolean interrupt) {
    boolean cancelled = super.cancel(interrupt);
    Runnable action = onCancel;
    if (cancelled && action != null) {
      action.run();
    }
    return cancelled;
  }
}
