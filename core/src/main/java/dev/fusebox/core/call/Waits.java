package dev.fusebox.core.call;

import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The two ways in which a {@link Driver} sits out a call's wait. */
public final class Waits {
  private Waits() {}

  /** Blocks until the wait is over. An interrupt ends it, and stays set. */
  public static void sleep(Call call) {
    sleep(call.timer(), call.waitsFor(), call.waitNanos());
  }

  /** As {@link #sleep(Call)}, until a future is done or a time has passed. */
  public static void sleep(Timer timer, @Nullable CompletableFuture<?> wake, long nanos) {
    try {
      timer.await(wake == null ? new CompletableFuture<>() : wake, nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * A future that completes when the wait is over; complete it to end the wait sooner. Go on from
   * it on another thread, since whoever frees a slot must not be made to run the application's
   * code.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete other futures.
  public static CompletableFuture<@Nullable Void> start(Call call) {
    Timer timer = call.timer();
    CompletableFuture<?> wake = call.waitsFor();
    long nanos = call.waitNanos();
    CompletableFuture<@Nullable Void> over = new CompletableFuture<>();
    if (wake != null) {
      wake.whenComplete((value, failure) -> over.complete(null));
    }
    if (nanos < Deferred.FOREVER) {
      Alarm alarm = timer.after(nanos, () -> over.complete(null));
      over.thenRun(() -> timer.disarm(alarm));
    }
    return over;
  }
}
