package dev.fusebox.integrations.kotlin;

import dev.fusebox.core.site.Caller;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.DisposableHandle;
import kotlinx.coroutines.Job;
import org.jspecify.annotations.Nullable;

/**
 * A coroutine that waits for a guarded call. Retries and fallbacks run in that coroutine, on its
 * dispatcher.
 *
 * <p>Its cancellation ends a guard's wait. A running body is not told, since it sees the
 * cancellation itself; so its {@code finally} blocks have run before its caller goes on.
 */
abstract class CoroutineCaller extends Caller {
  private static final Object UNDECIDED = new Object();

  final Continuation<?> continuation;
  private final @Nullable Job job;

  /** The result if it comes before the coroutine suspends, and otherwise the mark that it has. */
  private final AtomicReference<@Nullable Object> outcome = new AtomicReference<>(UNDECIDED);

  /**
   * The thread on which the coroutine is driving the call. Only that thread can match it, and a
   * lost update costs one needless dispatch.
   */
  private @Nullable Thread driving;

  /** Set from the start of a wait until the next work begins. */
  private volatile @Nullable DisposableHandle waiting;

  CoroutineCaller(Continuation<?> continuation) {
    this.continuation = continuation;
    this.job = continuation.getContext().get(Job.Key);
  }

  /** Launches the call, and returns or throws as a suspend function does. */
  final @Nullable Object await(Consumer<Caller> launch) {
    drive(() -> launch.accept(this));
    outcome.compareAndSet(UNDECIDED, Frame.SUSPENDED);
    return Frame.valueOf(outcome.get());
  }

  private void drive(Runnable step) {
    driving = Thread.currentThread();
    try {
      step.run();
    } finally {
      driving = null;
    }
  }

  /** Lets the coroutine go on after the call. */
  final void finish(@Nullable Object value, @Nullable Throwable failure) {
    // An earlier attempt's failure, thrown into a cancelled coroutine, would fail its parent.
    boolean cancelled = failure != null && waiting != null && job != null && job.isCancelled();
    Object result =
        Frame.result(value, cancelled && job != null ? job.getCancellationException() : failure);
    if (!outcome.compareAndSet(UNDECIDED, result)) {
      new Frame(continuation).dispatch(result);
    }
  }

  /** Has the coroutine suspend, so that it gets its result only by being resumed. */
  final void suspend() {
    outcome.set(Frame.SUSPENDED);
  }

  @Override
  protected final Runnable follow(@Nullable Object returned, Listener listener) {
    waiting = null;
    return start(returned, listener);
  }

  /** Does the work of {@link #follow}. */
  abstract Runnable start(@Nullable Object returned, Listener listener);

  @Override
  protected final void whileWaiting(Runnable endWait) {
    if (job != null) {
      waiting =
          job.invokeOnCompletion(
              /* onCancelling= */ true,
              /* invokeImmediately= */ true,
              cause -> {
                endWait.run();
                return Unit.INSTANCE;
              });
    }
  }

  @Override
  protected final void resume(Runnable step) {
    DisposableHandle ended = waiting;
    if (ended != null) {
      ended.dispose();
    }
    new Frame(continuation) {
      @Override
      Object resumed(@Nullable Object value, @Nullable Throwable failure) {
        drive(step);
        return SUSPENDED;
      }
    }.dispatch(Unit.INSTANCE);
  }

  @Override
  protected final boolean isAway() {
    return driving != Thread.currentThread();
  }

  @Override
  protected final boolean hasGivenUp() {
    return job != null && job.isCancelled();
  }

  @Override
  protected final boolean cancellingStopsWork() {
    return true;
  }

  @Override
  protected final Throwable unwrap(Throwable failure) {
    return failure;
  }
}
