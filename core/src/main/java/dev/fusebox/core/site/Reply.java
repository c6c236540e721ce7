package dev.fusebox.core.site;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The future that the caller of an asynchronous method gets. It passes a cancellation on. */
class Reply extends CompletableFuture<@Nullable Object> {
  private volatile @Nullable Caller caller;

  /** Makes a cancellation, past or future, give up the call. */
  final void cancels(Caller waiting) {
    caller = waiting;
    if (isCancelled()) {
      waiting.giveUp();
    }
  }

  @Override
  public boolean cancel(boolean interrupt) {
    boolean cancelled = super.cancel(interrupt);
    Caller waiting = caller;
    if (cancelled && waiting != null) {
      waiting.giveUp();
    }
    return cancelled;
  }
}
