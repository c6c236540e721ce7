package dev.fusebox.integrations.client.grpc;

import static java.util.Objects.requireNonNull;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import io.grpc.CallOptions;
import io.grpc.Context;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/** A gRPC call that is recorded from its start to its close, and that meets its fault. */
final class ObservedCall<Q, R> extends ForwardingClientCall<Q, R> {
  private final Target target;
  private final CallOptions options;
  private final MethodType type;
  private final ClientCalls calls;
  private final Context context = Context.current();
  private volatile io.grpc.ClientCall<Q, R> delegate;
  private volatile @Nullable HeldListener<R> held;
  private volatile boolean timedOut;

  ObservedCall(
      io.grpc.ClientCall<Q, R> real,
      Target target,
      CallOptions options,
      MethodType type,
      ClientCalls calls) {
    this.delegate = real;
    this.target = target;
    this.options = options;
    this.type = type;
    this.calls = calls;
  }

  @Override
  protected io.grpc.ClientCall<Q, R> delegate() {
    return delegate;
  }

  @Override
  public void start(Listener<R> listener, Metadata headers) {
    send(calls.begin(target, null), listener, headers);
  }

  /** Starts a call that its guards have admitted. */
  void start(Listener<R> listener, Metadata headers, GuardedCall guarded) {
    if (type != MethodType.UNARY) {
      // A stream may rightly last for hours, so it has no timeout and holds no slot.
      Slot slot = guarded.handOver();
      if (slot != null) {
        slot.release();
      }
      start(judged(listener, guarded.gate()), headers);
      return;
    }
    send(guarded.onlyAttempt(() -> calls.begin(target, null)), timed(listener, guarded), headers);
    guarded.onTimeout(
        () -> {
          timedOut = true;
          cancel("timed out", null);
        });
  }

  private Listener<R> timed(Listener<R> listener, GuardedCall guarded) {
    return new ForwardingClientCallListener.SimpleForwardingClientCallListener<>(listener) {
      @Override
      public void onClose(Status status, Metadata trailers) {
        Throwable ours = timedOut && !status.isOk() ? guarded.ownException() : null;
        super.onClose(
            ours == null
                ? status
                : Status.DEADLINE_EXCEEDED.withDescription(ours.getMessage()).withCause(ours),
            trailers);
      }
    };
  }

  /** Tells the breaker how a stream ends. */
  private Listener<R> judged(Listener<R> listener, Gate gate) {
    return new ForwardingClientCallListener.SimpleForwardingClientCallListener<>(listener) {
      @Override
      public void onClose(Status status, Metadata trailers) {
        Outcome outcome = Statuses.outcome(status);
        if (outcome != Outcome.CANCELLED) {
          GateCall verdict = gate.beginAdmitted();
          verdict.admit();
          verdict.ended(outcome == Outcome.OK ? null : status.asException(), false);
        }
        super.onClose(status, trailers);
      }
    };
  }

  /** Closes a call that was never started. */
  void close(Listener<R> listener, Status status) {
    HeldListener<R> closing =
        new HeldListener<>(listener, delegate, context, options, calls.timer());
    withhold();
    closing.abort(status);
  }

  private void send(ClientCall call, Listener<R> listener, Metadata headers) {
    Listener<R> recording = recording(listener, call);
    Injection injection = call.injection();
    Exception late = call.refusedByDeadline();
    if (injection == null && late == null) {
      delegate.start(recording, headers);
      return;
    }
    if (late == null
        && injection != null
        && injection.isDown()
        && options.isWaitForReady()
        && type.clientSendsOneMessage()) {
      delegate = new WaitingCall<>(delegate, injection, calls.timer());
      delegate.start(recording, headers);
      return;
    }
    HeldListener<R> holding =
        new HeldListener<>(recording, delegate, context, options, calls.timer());
    held = holding;
    if (late != null) {
      withhold();
      holding.abort(Status.CANCELLED.withDescription(late.getMessage()));
    } else if (call.isReplaced()) {
      withhold();
      holding.answerWith(requireNonNull(injection), Statuses.replacing(call, injection));
    } else {
      holding.delayBy(requireNonNull(injection));
      delegate.start(holding, headers);
    }
  }

  private void withhold() {
    // A channel that is still resolving its name has already queued the real call.
    delegate.cancel("not sent", null);
    delegate = new Unsent<>();
  }

  private static <R> Listener<R> recording(Listener<R> listener, ClientCall call) {
    return new ForwardingClientCallListener.SimpleForwardingClientCallListener<>(listener) {
      @Override
      public void onHeaders(Metadata headers) {
        call.answering();
        super.onHeaders(headers);
      }

      @Override
      public void onClose(Status status, Metadata trailers) {
        if (Statuses.neverConnected(status)) {
          call.unsent();
        }
        call.end(Statuses.outcome(status), Statuses.cause(status));
        super.onClose(status, trailers);
      }
    };
  }

  @Override
  public void cancel(@Nullable String message, @Nullable Throwable cause) {
    HeldListener<R> holding = held;
    if (holding != null) {
      holding.abort(Status.CANCELLED.withDescription(message).withCause(cause));
    }
    super.cancel(message, cause);
  }

  /** Takes whatever a stub does with a call, and sends none of it. */
  private static final class Unsent<Q, R> extends io.grpc.ClientCall<Q, R> {
    @Override
    public void start(Listener<R> listener, Metadata headers) {}

    @Override
    public void request(int messages) {}

    @Override
    public void cancel(@Nullable String message, @Nullable Throwable cause) {}

    @Override
    public void halfClose() {}

    @Override
    public void sendMessage(Q message) {}

    @Override
    public boolean isReady() {
      return false;
    }
  }
}
