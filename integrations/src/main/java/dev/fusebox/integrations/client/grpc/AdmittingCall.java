package dev.fusebox.integrations.client.grpc;

import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A call to a method that has guards. It starts once they admit it, and no thread waits. */
final class AdmittingCall<Q, R> extends BufferingCall<Q, R> {
  private final ObservedCall<Q, R> call;
  private final Target target;
  private final ClientCalls calls;
  private volatile @Nullable Listener<R> listener;
  private volatile @Nullable Future<?> admission;
  private volatile boolean started;

  AdmittingCall(ObservedCall<Q, R> call, Target target, ClientCalls calls) {
    super(call);
    this.call = call;
    this.target = target;
    this.calls = calls;
  }

  @Override
  public void start(Listener<R> given, Metadata headers) {
    GuardedCall guarded = calls.guard(target, false);
    if (guarded == null) {
      started = true;
      call.start(given, headers);
      release();
      return;
    }
    listener = given;
    admission =
        guarded.admitLater(
            admitted -> {
              if (admitted) {
                started = true;
                call.start(given, headers, guarded);
              } else {
                Throwable ours = guarded.refusal();
                call.close(
                    given, Status.UNAVAILABLE.withDescription(ours.getMessage()).withCause(ours));
              }
              release();
            });
  }

  @Override
  public boolean isReady() {
    return started && super.isReady();
  }

  @Override
  public void cancel(@Nullable String message, @Nullable Throwable cause) {
    dropKept();
    Future<?> waiting = admission;
    Listener<R> waiter = listener;
    if (waiting == null || waiter == null) {
      super.cancel(message, cause);
    } else if (!waiting.isCancelled() && waiting.cancel(false)) {
      call.close(waiter, Status.CANCELLED.withDescription(message).withCause(cause));
      release();
    } else {
      onceReleased(() -> super.cancel(message, cause));
    }
  }
}
