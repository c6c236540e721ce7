package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.bulkhead.Slot;
import dev.fusebox.agent.time.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's body, where the call may walk away from it: an asynchronous body, or one in a
 * bulkhead's pool. It takes over the attempt's slot, and holds it until the work is really over.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete other futures.
final class DetachedBody {
  private final Timer timer;
  private final Function<@Nullable Object, Work> subscribe;
  private final Body body;
  private final boolean pooled;
  private final boolean timed;
  private final long due;
  private final AtomicReference<@Nullable Slot> slot;
  private final CompletableFuture<Work> started = new CompletableFuture<>();
  private final CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
  private volatile @Nullable TimeLimit running;

  /** Runs the method's own code. */
  interface Body {
    @Nullable Object run() throws Throwable;
  }

  DetachedBody(Call call, Function<@Nullable Object, Work> subscribe, Body body) {
    this.timer = call.site.timer;
    this.subscribe = subscribe;
    this.body = body;
    this.pooled = call.chain.bulkhead != null && call.chain.bulkhead.pooled;
    this.timed = call.chain.timeoutNanos > 0;
    this.due = call.now + call.timeLeft();
    this.slot = new AtomicReference<>(call.slot);
    call.slot = null;
  }

  /** Completes when the attempt can be judged. If its work is over, its slot is free by then. */
  CompletableFuture<@Nullable Object> result() {
    return result;
  }

  /** Runs the body, here or in the pool, and returns {@link #result}. */
  CompletableFuture<@Nullable Object> start(CallerContext context) {
    if (!pooled) {
      run();
      return result;
    }
    try {
      timer.execute(() -> context.run(this::run));
    } catch (RuntimeException | OutOfMemoryError noThread) {
      follow(Work.ofFailure(noThread));
    }
    return result;
  }

  private void run() {
    TimeLimit limit = timed || pooled ? new TimeLimit(timer, due) : null;
    running = limit;
    Work work;
    try {
      work = subscribe.apply(body.run());
    } catch (Throwable thrown) {
      work = Work.ofFailure(thrown);
    } finally {
      if (limit != null) {
        limit.end();
      }
    }
    follow(work);
  }

  private void follow(Work work) {
    started.complete(work);
    work.ended().whenComplete((value, failure) -> releaseSlot());
    work.result()
        .whenComplete(
            (value, failure) -> {
              if (work.ended().isDone()) {
                releaseSlot();
              }
              Stages.complete(result, value, failure);
            });
  }

  private void releaseSlot() {
    Slot held = slot.getAndSet(null);
    if (held != null) {
      held.release();
    }
  }

  /** Stops a body in the pool as its deadline would. */
  void interrupt() {
    TimeLimit limit = running;
    if (pooled && limit != null) {
      limit.ring(due);
    }
  }

  /** The caller has cancelled. */
  void cancel() {
    interrupt();
    started.thenAccept(work -> work.cancel().run());
  }

  /**
   * The deadline has passed. Cancelling a plain future would free the slot while its work runs on,
   * so one that holds a slot is left to finish.
   */
  void expire() {
    started.thenAccept(
        work -> {
          if (work.cancelStopsIt() || slot.get() == null) {
            work.cancel().run();
          }
        });
  }
}
