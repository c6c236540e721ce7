package dev.fusebox.integrations.client.grpc;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.time.Timer;
import io.grpc.ClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A wait-for-ready call to a server that a fault has taken down. Its one request is kept back until
 * the fault ends. The real call has started, so gRPC itself enforces its deadline and cancellation.
 */
final class WaitingCall<Q, R> extends BufferingCall<Q, R> {
  private final CompletableFuture<Void> recovery;

  WaitingCall(ClientCall<Q, R> real, Injection down, Timer timer) {
    super(real);
    recovery = down.hold(timer, Long.MAX_VALUE);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failure is reported through the call.
  public void start(Listener<R> listener, Metadata headers) {
    super.start(
        new SimpleForwardingClientCallListener<>(listener) {
          @Override
          public void onClose(Status status, Metadata trailers) {
            recovery.cancel(false);
            super.onClose(status, trailers);
          }
        },
        headers);
    recovery.thenRun(this::release);
  }

  @Override
  public void cancel(@Nullable String message, @Nullable Throwable cause) {
    dropKept();
    super.cancel(message, cause);
  }
}
