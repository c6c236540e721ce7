package dev.fusebox.integrations.client.grpc;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.SynchronizationContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a call's reply from its listener until a delay has passed. The real call may be over by
 * then, so the deadline and cancellation are watched here.
 *
 * <p>All state changes, and all calls of the listener, run in one synchronization context. Events
 * that start here enter it by the call's executor, which is the only way to wake a blocking stub.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only queue work.
final class HeldListener<R> extends ClientCall.Listener<R> {
  private final ClientCall.Listener<R> listener;
  private final ClientCall<?, R> real;
  private final Context context;
  private final @Nullable Deadline deadline;
  private final Timer timer;
  private final Executor executor;
  private final SynchronizationContext serially;
  private final Context.CancellationListener onCancel = this::contextCancelled;
  private final List<Runnable> kept = new ArrayList<>();
  private @Nullable Injection injection;
  private @Nullable CompletableFuture<Void> delay;
  private @Nullable Alarm alarm;
  private boolean released;
  private boolean aborted;

  HeldListener(
      ClientCall.Listener<R> listener,
      ClientCall<?, R> real,
      Context context,
      CallOptions options,
      Timer timer) {
    this.listener = listener;
    this.real = real;
    this.context = context;
    this.deadline = options.getDeadline();
    this.timer = timer;
    executor =
        context.fixedContextExecutor(options.getExecutor() == null ? timer : options.getExecutor());
    serially = new SynchronizationContext((thread, e) -> real.cancel("A listener failed", e));
  }

  /** Delays the real reply, from when it begins to arrive. */
  void delayBy(Injection fault) {
    serially.execute(() -> injection = fault);
  }

  /** Closes the call with this status after the delay. There is no real reply. */
  void answerWith(Injection fault, Status status) {
    delayBy(fault);
    keep(() -> listener.onClose(status, new Metadata()));
  }

  /** Closes the call now, unless its reply has been let through. Called from any thread. */
  void abort(Status status) {
    executor.execute(() -> serially.execute(() -> close(status, new Metadata())));
  }

  private void contextCancelled(Context cancelled) {
    Status status = Contexts.statusFromCancelled(cancelled);
    abort(status == null ? Status.CANCELLED : status);
  }

  @Override
  public void onReady() {
    serially.execute(
        () -> {
          if (!aborted) {
            listener.onReady();
          }
        });
  }

  @Override
  public void onHeaders(Metadata headers) {
    keep(() -> listener.onHeaders(headers));
  }

  @Override
  public void onMessage(R message) {
    keep(() -> listener.onMessage(message));
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    // These come from the client's own side, which a slow server does not hold up.
    if (status.getCode() == Status.Code.DEADLINE_EXCEEDED
        || status.getCode() == Status.Code.CANCELLED
        || Statuses.neverConnected(status)) {
      serially.execute(() -> close(status, trailers));
    }
    keep(() -> listener.onClose(status, trailers));
  }

  private void keep(Runnable event) {
    serially.execute(
        () -> {
          if (released) {
            event.run();
          } else if (!aborted) {
            kept.add(event);
            startDelay();
          }
        });
  }

  private void startDelay() {
    if (delay != null || injection == null) {
      return;
    }
    boolean resets = injection.reset();
    delay = injection.hold(timer);
    delay.thenRun(
        resets
            ? () -> abort(Statuses.reset())
            : () -> executor.execute(() -> serially.execute(this::release)));
    context.addListener(onCancel, Runnable::run);
    if (deadline != null) {
      Status late = Status.DEADLINE_EXCEEDED.withDescription("CallOptions deadline exceeded");
      alarm = timer.after(deadline.timeRemaining(TimeUnit.NANOSECONDS), () -> abort(late));
    }
  }

  private void release() {
    if (!aborted) {
      released = true;
      stopWatching();
      kept.forEach(this::deliver);
      kept.clear();
    }
  }

  /** As gRPC does, cancels the call if its listener throws, and still gives it the close. */
  private void deliver(Runnable event) {
    try {
      event.run();
    } catch (RuntimeException e) {
      real.cancel("A listener failed", e);
    }
  }

  private void close(Status status, Metadata trailers) {
    if (!released && !aborted) {
      aborted = true;
      stopWatching();
      kept.clear();
      real.cancel("closed", status.getCause());
      listener.onClose(status, trailers);
    }
  }

  private void stopWatching() {
    context.removeListener(onCancel);
    if (delay != null) {
      delay.cancel(false);
    }
    if (alarm != null) {
      timer.disarm(alarm);
    }
  }
}
