package dev.fusebox.integrations.client;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureCause.Kind;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.gate.CallSource;
import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.guard.fallback.DependencyWatch;
import dev.fusebox.core.guard.fallback.FixedAnswer;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.time.Timer;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call to a dependency that has guards. It is counted once, however many attempts it takes. Each
 * attempt is a {@link ClientCall}, which draws its own fault. One thread at a time may use it.
 *
 * <ol>
 *   <li>{@link #admit} or {@link #admitLater}. If the answer is no, the call has been counted, and
 *       the caller gets the client's own kind of failure with {@link #ownException} as its cause.
 *   <li>Arm the timeout with {@link #limitThread} or {@link #onTimeout}.
 *   <li>A client that never retries begins its {@link #onlyAttempt}, whose end is the call's. Any
 *       other sends inside {@link #openAttempt}, ends the attempt here, and goes back to the first
 *       step until the call {@link #isDone}.
 *   <li>If there is an {@link #ownException} now, the attempt timed out, whatever it gave.
 * </ol>
 */
public final class GuardedCall {
  final Meter meter;
  final @Nullable InboundRequest served = InboundRequest.current();

  /** For a request behind a load balancer, its service. */
  final @Nullable String service;

  private final Target target;
  private final Gate gate;
  private final GateCall guards;
  private final String httpMethod;
  private final Timer timer;
  private final long start;
  private final @Nullable DependencyWatch watch = DependencyWatch.callBegins();
  private final AtomicBoolean recorded = new AtomicBoolean();

  private volatile @Nullable ClientCall attempt;
  private boolean endsWithAttempt;
  private boolean callersOwn;

  // How the latest attempt ended.
  private @Nullable FailureCause cause;
  private @Nullable Throwable thrown;
  private int status;

  /** Makes the next {@link ClientCall} that this thread begins an attempt of its call. */
  private static final class Sending extends Scope {
    final GuardedCall call;

    Sending(GuardedCall call) {
      this.call = call;
    }
  }

  GuardedCall(
      Target target,
      Gate gate,
      String httpMethod,
      @Nullable String service,
      boolean mayBlock,
      Timer timer) {
    this.target = target;
    this.gate = gate;
    this.httpMethod = httpMethod;
    this.service = service;
    this.timer = timer;
    this.meter = MarkedRequest.meter(MarkedRequest.current(), target.meter());
    this.start = timer.nanoTime();
    CallSource source =
        new CallSource() {
          @Override
          public String httpMethod() {
            return httpMethod;
          }
        };
    this.guards = gate.begin(source, mayBlock);
  }

  /** The call whose attempt this thread is about to begin. */
  static @Nullable GuardedCall pending() {
    Sending sending = Scope.find(Sending.class);
    return sending != null && sending.call.attempt == null && !sending.call.recorded.get()
        ? sending.call
        : null;
  }

  /** In capitals; empty if the call is not HTTP. */
  public String httpMethod() {
    return httpMethod;
  }

  /** Says which guards are on, and takes the problems that a client has with them. */
  public Gate gate() {
    return gate;
  }

  /** Waits on this thread for as long as the guards say. False if nothing may be sent. */
  public boolean admit() {
    return admitted(guards.admit());
  }

  /**
   * As {@link #admit}, without blocking. The action runs at once, unless a guard makes the call
   * wait. Then it runs on a thread of the agent.
   *
   * @return cancel it if the caller leaves; if that succeeds, the action never runs
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The action reports through the client.
  public Future<?> admitLater(Consumer<Boolean> action) {
    CompletableFuture<Boolean> decision = guards.admitLater();
    decision.whenComplete(
        (yes, cancelled) -> {
          if (yes == null) {
            record(Outcome.CANCELLED);
          } else {
            action.accept(admitted(yes));
          }
        });
    return decision;
  }

  private boolean admitted(boolean yes) {
    if (yes) {
      attempt = null;
    } else {
      record(guards.outcome());
    }
    return yes;
  }

  /** Until it is closed, the first {@link ClientCall} that this thread begins is the attempt. */
  public Scope openAttempt() {
    Sending sending = new Sending(this);
    sending.open();
    return sending;
  }

  /**
   * Begins the one attempt of a call that is never retried. Ending it ends this call, so after
   * {@link #limitThread} it must be ended on the same thread.
   */
  public ClientCall onlyAttempt(Supplier<ClientCall> begin) {
    endsWithAttempt = true;
    try (Scope unused = openAttempt()) {
      return begin.get();
    }
  }

  /**
   * Says that the {@link #onlyAttempt} is about to fail through no fault of the dependency, as a
   * statement does that breaks a constraint. It counts as failed, and opens no breaker.
   */
  public void callersOwnError() {
    callersOwn = true;
  }

  void attemptBegan(ClientCall begun) {
    attempt = begun;
  }

  /** As {@link GateCall#limitThread}. */
  public void limitThread() {
    guards.limitThread();
  }

  /** As {@link GateCall#leaveThread}. */
  public void leaveThread() {
    guards.leaveThread();
  }

  /** As {@link GateCall#onTimeout}. */
  public void onTimeout(Runnable action) {
    guards.onTimeout(action);
  }

  /** As {@link GateCall#limit}. */
  GateCall.@Nullable Limit limit() {
    return guards.limit();
  }

  /** As {@link GateCall#takeSlot}. */
  public @Nullable Slot takeSlot() {
    return guards.takeSlot();
  }

  void attemptEnded(Outcome outcome, @Nullable FailureCause how, @Nullable Throwable failure) {
    if (!endsWithAttempt) {
      return;
    }
    cause = how;
    thrown = failure;
    if (outcome == Outcome.CANCELLED) {
      guards.cancelled();
    } else if ((outcome == Outcome.FAILED && !callersOwn) || outcome == Outcome.TIMED_OUT) {
      guards.ended(failure != null ? failure : new IOException(target.name() + " failed"), false);
    } else {
      guards.ended(null, false);
    }
    recordIfDone();
  }

  /** Ends the attempt by its HTTP response. */
  public void answered(ResponseHead head, boolean mayRepeat) {
    int code = head.status();
    ClientCall sent = attempt;
    if (sent != null) {
      sent.answered(head);
    }
    status = code;
    thrown = null;
    cause = code >= 500 ? FailureCause.status(code) : null;
    Duration wait = head.retryAfter();
    if (wait == null) {
      guards.answered(code, mayRepeat);
    } else {
      guards.askedToRetry(code, wait.toNanos(), mayRepeat);
    }
    recordIfDone();
  }

  /** Ends the attempt by what the client threw. */
  public void failed(Throwable failure, boolean mayRepeat) {
    ClientCall sent = attempt;
    if (sent != null) {
      sent.end(failure);
    }
    status = 0;
    thrown = failure;
    cause = FailureCauses.of(failure, false);
    guards.ended(failure, mayRepeat);
    recordIfDone();
  }

  /** Ends an attempt whose caller has left. */
  public void cancelled() {
    ClientCall sent = attempt;
    if (sent != null) {
      sent.end(Outcome.CANCELLED);
    }
    guards.cancelled();
    recordIfDone();
  }

  /** False after an attempt that a retry will follow. */
  public boolean isDone() {
    return guards.isDone();
  }

  /** As {@link GateCall#ownException}. */
  public @Nullable Throwable ownException() {
    return guards.ownException();
  }

  /** Why a call that was not admitted was refused. */
  public Throwable refusal() {
    return Objects.requireNonNull(guards.ownException());
  }

  /**
   * Ends an admitted call with no verdict and no record, for a client whose work goes on as {@link
   * AdmittedWork}. Returns the bulkhead's slot, if there is one, to be released exactly once.
   */
  public @Nullable Slot handOver() {
    Slot slot = guards.takeSlot();
    guards.cancelled();
    return slot;
  }

  /** As {@link GateCall#fixedAnswer}. */
  public @Nullable FixedAnswer fixedAnswer() {
    return guards.fixedAnswer();
  }

  /** The status that ended the latest attempt; 0 if none did. */
  public int lastStatus() {
    return status;
  }

  /** What the latest attempt threw, if anything. */
  public @Nullable Throwable lastFailure() {
    return thrown;
  }

  private void recordIfDone() {
    if (guards.isDone()) {
      record(callersOwn && guards.outcome() == Outcome.OK ? Outcome.FAILED : guards.outcome());
    }
  }

  private void record(Outcome verdict) {
    if (!recorded.compareAndSet(false, true)) {
      return;
    }
    // The guards know only their own timeout, and take the client's for any other failure.
    boolean timedOut =
        verdict == Outcome.TIMED_OUT
            || (verdict == Outcome.FAILED && cause != null && cause.kind() == Kind.TIMEOUT);
    long now = timer.nanoTime();
    ClientCall last = attempt;
    if (timedOut) {
      target.ended(new FailureCause(Kind.TIMEOUT, null), served, now);
    } else if (verdict == Outcome.OK || verdict == Outcome.FAILED) {
      target.ended(verdict == Outcome.OK ? null : cause, served, now);
    } else if (verdict == Outcome.CANCELLED && last != null) {
      last.noteCancelled(now);
    }
    if (guards.attempts() == 0 && !verdict.isRefusal()) {
      meter.unsent();
    }
    meter.record(timedOut ? Outcome.TIMED_OUT : verdict, now - start);
    if (watch != null) {
      tell(watch, timedOut || verdict.isRefusal(), verdict);
    }
  }

  /** Lets a method further up know whether its dependency was out, for {@code lastGood}. */
  private void tell(DependencyWatch caller, boolean outage, Outcome verdict) {
    ClientCall last = attempt;
    if (outage || (last != null && last.fails())) {
      caller.failed();
    } else if (thrown != null) {
      caller.threw(thrown);
    } else if (status > 0) {
      caller.answered(status);
    } else if (verdict == Outcome.FAILED) {
      caller.failed();
    }
  }
}
