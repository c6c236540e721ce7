package dev.fusebox.core.call;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A decision that needs the call's own state, or must wait for something first. The wait ends when
 * its future is done, its time is over or the attempt's deadline comes, whichever is first. A
 * blocking call sleeps through it, and an asynchronous one is called back.
 */
public abstract non-sealed class Deferred extends Decision {
  /** A wait that only its future ends. It can still be added to a reading of the clock. */
  public static final long FOREVER = Long.MAX_VALUE / 4;

  final @Nullable CompletableFuture<?> until;
  final long nanos;

  /** A decision that does not wait. */
  protected Deferred() {
    this(null, 0);
  }

  protected Deferred(@Nullable CompletableFuture<?> until, long nanos) {
    this.until = until;
    this.nanos = nanos;
  }

  /** Makes the guard's decision, now that the wait is over. */
  public abstract Decision resume(Call call);

  /** Comes in place of {@link #resume} if the call was cancelled or timed out while it waited. */
  public void cancel(Call call) {}
}
