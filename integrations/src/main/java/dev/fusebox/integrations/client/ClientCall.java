package dev.fusebox.integrations.client;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureCause.Kind;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.guard.fallback.DependencyWatch;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.request.RetryAfterWatch;
import dev.fusebox.core.scope.Activity;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.OutboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.HangWatch;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.core.tester.trace.HttpWrite;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to reach a dependency: its target, the fault that it drew, and its record.
 *
 * <p>An error or a status takes the place of the request. A delay or a reset lets the request go
 * and acts on the reply. A blocking client leaves those two to the socket beneath it: it opens the
 * call as a scope around its I/O, and says {@link #sending} where it writes its request, so that no
 * handshake or liveness check uses the fault up. While the scope is open, other hooked layers see
 * {@link #current} and stay out, and the socket does not become a target of its own.
 */
public final class ClientCall extends Scope {
  private static final AtomicIntegerFieldUpdater<ClientCall> ENDED =
      AtomicIntegerFieldUpdater.newUpdater(ClientCall.class, "ended");

  /** A call that is cancelled sooner than this says nothing about its dependency. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A call that is cancelled this soon after a timeout has been cancelled by it. */
  private static final long CANCELLING_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Target target;
  private final Meter meter;
  private final @Nullable Injection injection;
  private final @Nullable Hold hold;
  private final Timer timer;
  private final @Nullable CallRecord traced;
  private final long start;

  /** The call of which this is one attempt, if the dependency has guards. That one is counted. */
  private final @Nullable GuardedCall guarded = GuardedCall.pending();

  private final GateCall.@Nullable Limit limit = guarded == null ? null : guarded.limit();

  private final @Nullable DependencyWatch watch =
      guarded == null ? DependencyWatch.callBegins() : null;
  private final @Nullable InboundRequest served = InboundRequest.current();
  private final HangWatch.@Nullable Watched watched;

  /** The call may end on another thread, which has no deadline. */
  private final @Nullable Deadline begunUnder = Deadline.current();

  private volatile int ended;

  private volatile boolean unsent;
  private volatile boolean sentAfterAll;
  private volatile boolean answering;

  /** Set for an HTTP request, before it is sent. */
  RetryAfterWatch.@Nullable Origin origin;

  private boolean armed;
  private boolean multiplexed;
  private boolean cleanUp;
  private boolean usedSocket;
  private @Nullable Activity activity;
  private @Nullable OutboundRequest request;

  ClientCall(
      Target target, @Nullable Injection injection, Timer timer, @Nullable CallRecord traced) {
    this.traced = traced;
    this.target = target;
    this.meter = MarkedRequest.meter(MarkedRequest.current(), target.meter());
    this.injection = injection;
    this.hold = injection == null ? null : new Hold(injection, timer);
    this.timer = timer;
    this.start = timer.nanoTime();
    this.watched = served == null ? null : target.watchForHang(served, start);
    if (guarded != null) {
      guarded.attemptBegan(this);
    }
  }

  /** The call whose I/O this thread is doing. */
  public static @Nullable ClientCall current() {
    return find(ClientCall.class);
  }

  /** The call's record, if its request is traced. */
  public @Nullable CallRecord traced() {
    return traced;
  }

  /** Takes the headers and the body of the request, if it is a traced write. */
  public @Nullable HttpWrite tracedWrite() {
    return traced == null ? null : traced.content();
  }

  /** Whether this is an attempt of a {@link GuardedCall}. */
  public boolean isGuarded() {
    return guarded != null;
  }

  /** The fault that this call drew. */
  public @Nullable Injection injection() {
    return injection;
  }

  /** The fault's delay, for blocking clients; null exactly when {@link #injection} is. */
  public @Nullable Hold hold() {
    return hold;
  }

  /** Whether an error or a status takes the place of the request. */
  public boolean isReplaced() {
    return injection != null
        && injection.replaces()
        && !injection.reset()
        && !injection.breaksBody();
  }

  /**
   * For a blocking client whose call {@link #isReplaced}: waits out any delay, and returns what the
   * client must throw, or null if it must answer with the fault's status.
   *
   * @param timeoutMillis the client's own timeout; 0 for none
   * @param aborted as for {@link Hold#await}
   * @param natural makes what the client throws when the server is down
   */
  public @Nullable Throwable replace(
      long timeoutMillis, BooleanSupplier aborted, Supplier<Throwable> natural) {
    Throwable cutShort = awaitDelay(timeoutMillis, aborted);
    return cutShort != null ? cutShort : error(natural);
  }

  /** Waits out the delay. Returns what a socket would have thrown had it been cut short, if so. */
  public @Nullable InterruptedIOException awaitDelay(long timeoutMillis, BooleanSupplier aborted) {
    long timeout = TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    return switch (hold == null ? Hold.Wake.PASSED : hold.await(timeout, aborted)) {
      case PASSED -> null;
      case TIMED_OUT -> WireErrors.readTimedOut();
      case ABORTED -> new InterruptedIOException("interrupted");
    };
  }

  /**
   * For a blocking client that has read the reply and cannot leave the fault to its socket: waits
   * as the read would have, and returns what it would have thrown, if anything.
   *
   * @param waitedMillis how much of the client's timeout the read has used
   */
  public @Nullable IOException awaitReply(
      long timeoutMillis, long waitedMillis, BooleanSupplier aborted) {
    IOException cutShort = awaitDelay(Hold.timeLeft(timeoutMillis, waitedMillis), aborted);
    return cutShort == null && resets() ? WireErrors.reset() : cutShort;
  }

  /**
   * For an asynchronous client: acts once the delay has passed, or at the client's own timeout if
   * that comes first. It acts at once if there is no delay, and else on a thread of the agent.
   *
   * @param timeoutMillis counted from the start of the call; 0 for none
   * @return cancel it when the call gives up
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The actions report through the client.
  public Future<?> afterDelay(long timeoutMillis, Runnable passed, Runnable timedOut) {
    if (injection == null || injection.delayNanos() == 0) {
      passed.run();
      return CompletableFuture.completedFuture(null);
    }
    Injection fault = injection;
    long left = TimeUnit.MILLISECONDS.toNanos(timeoutMillis) - (timer.nanoTime() - start);
    boolean tooSlow = timeoutMillis > 0 && left < fault.delayNanos();
    CompletableFuture<Void> held =
        fault.hold(timer, tooSlow ? Math.max(0, left) : fault.delayNanos());
    held.thenRun(() -> (tooSlow && !fault.hasEnded() ? timedOut : passed).run());
    return held;
  }

  /** As {@link #afterDelay(long, Runnable, Runnable)}, for a client that times itself out. */
  public Future<?> afterDelay(Runnable passed) {
    return afterDelay(0, passed, passed);
  }

  /** Says what is being sent, so that the thread's deadline can judge it. */
  public void describe(Deadline deadline, OutboundRequest request) {
    this.activity = deadline.activity();
    this.request = request;
  }

  /**
   * What to throw in place of sending anything, if this thread's deadline has passed and the
   * request is not clean-up. One that was not {@linkplain #describe described} never is.
   */
  public @Nullable InterruptedIOException refusedByDeadline() {
    Deadline deadline = Deadline.current();
    if (deadline == null) {
      return null;
    }
    if (request == null ? deadline.expired() : !deadline.activity().admit(request)) {
      unsent();
      return WireErrors.deadlinePassed();
    }
    cleanUp = deadline.expired();
    return null;
  }

  /** Whether the request was let through after the deadline. */
  public boolean isCleanUp() {
    return cleanUp;
  }

  /** Whether an error takes the place of the request. */
  public boolean fails() {
    return injection != null && injection.hasError();
  }

  /** Whether the fault acts on the reply, with a delay or a reset. */
  public boolean holdsReply() {
    return injection != null && !isReplaced();
  }

  /** Whether the fault resets the connection once any delay has passed. */
  public boolean resets() {
    return injection != null && injection.reset();
  }

  /** Whether the fault cuts the reply's body off, or makes it drip. */
  public boolean breaksBody() {
    return injection != null && injection.breaksBody();
  }

  /** The dependency's timeout for this attempt, if it has one. */
  public GateCall.@Nullable Limit limit() {
    return limit;
  }

  /** Whether a fault or a timeout acts on the reply's body. */
  public boolean watchesBody() {
    return limit != null || breaksBody();
  }

  /**
   * Blames the dependency for a body that has timed out. The call itself stays as it was counted.
   */
  public void bodyTimedOut() {
    if (ended != 0) {
      target.ended(new FailureCause(Kind.TIMEOUT, null), served, timer.nanoTime());
    }
  }

  public Timer timer() {
    return timer;
  }

  /** The exception that the fault names, or the natural one; null if the fault has no error. */
  public @Nullable Throwable error(Supplier<Throwable> natural) {
    return injection == null || !injection.hasError()
        ? null
        : injection.error(Thread.currentThread().getContextClassLoader(), natural);
  }

  /** The response to give in the server's place, if the call is replaced and has no error. */
  public InjectedReply reply(String method) {
    return new InjectedReply(Objects.requireNonNull(injection), method);
  }

  /** Says that this thread's next write to a socket is the request, or its start. */
  public void sending() {
    armed = !isReplaced();
  }

  /** The handler for a method that writes the request of whichever call is current. */
  public static Handler sendingHandler() {
    return (self, args) -> {
      ClientCall call = current();
      if (call != null) {
        call.sending();
      }
      return null;
    };
  }

  /** For the socket beneath: the hold for the reply to this write, once for each request. */
  public @Nullable Hold takeReplyHold() {
    Hold taken = armed ? hold : null;
    armed = false;
    return taken;
  }

  public void wroteToSocket() {
    usedSocket = true;
  }

  /** Whether the call has written to a socket, as a call to an embedded database has not. */
  public boolean usedSocket() {
    return usedSocket;
  }

  /** Says that the call's connection carries other threads' calls too, so it must stay open. */
  public void multiplexed() {
    multiplexed = true;
  }

  public boolean isMultiplexed() {
    return multiplexed;
  }

  /** Says that the request did not reach the wire, for another reason than {@link #isReplaced}. */
  public void unsent() {
    unsent = true;
  }

  /** Says that the client kept the request through an outage, and sends it now that it is over. */
  public void sentAfterAll() {
    sentAfterAll = true;
  }

  /** Says that a streamed answer has begun, so the call is not hanging however long it lasts. */
  public void answering() {
    answering = true;
    if (watched != null) {
      watched.end();
    }
  }

  /** Records the call as a success, or by its exception. */
  public void end(@Nullable Throwable thrown) {
    if (watch != null && thrown != null) {
      if (fails()) {
        watch.failed();
      } else {
        watch.threw(thrown);
      }
    }
    Outcome outcome = thrown == null ? Outcome.OK : outcomeOf(thrown);
    FailureCause cause =
        thrown == null ? null : FailureCauses.of(thrown, outcome == Outcome.TIMED_OUT);
    record(outcome, cause, thrown, timer.nanoTime());
  }

  /** The exit of a method that only starts the call: it records the call if that method throws. */
  public Exit endingIfThrown() {
    return (returned, thrown) -> {
      if (thrown != null) {
        end(thrown);
      }
      return null;
    };
  }

  /** Passes a response's {@code Retry-After} on to the methods that are waiting for this call. */
  public void noteRetryAfter(ResponseHead head) {
    Duration wait = head.retryAfter();
    if (origin != null && wait != null) {
      origin.received(start, timer.nanoTime() + wait.toNanos());
    }
  }

  /** As {@link #noteRetryAfter} and {@link #endWithStatus}. */
  public void answered(ResponseHead head) {
    noteRetryAfter(head);
    endWithStatus(head.status());
  }

  /** Records an HTTP call that was answered. A server error is a failure. */
  public void endWithStatus(int status) {
    if (traced != null) {
      traced.answered(status);
    }
    if (watch != null) {
      watch.answered(status);
    }
    if (status >= 500) {
      record(Outcome.FAILED, FailureCause.status(status), null, timer.nanoTime());
    } else {
      record(Outcome.OK, null, null, timer.nanoTime());
    }
  }

  /**
   * Runs a task that arranges for the call to be ended. A guard that must know how the call ended
   * runs it again, since a future may wake the application before it runs the hook's callback.
   */
  public void endBy(Runnable task) {
    task.run();
    if (watch != null) {
      watch.beforeVerdict(task);
    }
  }

  /** Records the call, from any thread. Only the first end counts; none closes the scope. */
  public void end(Outcome outcome) {
    end(
        outcome,
        new FailureCause(outcome == Outcome.TIMED_OUT ? Kind.TIMEOUT : Kind.EXCEPTION, null));
  }

  /** As {@link #end(Outcome)}, with the cause that is kept if the outcome is a failure. */
  public void end(Outcome outcome, FailureCause cause) {
    if (watch != null && isFailure(outcome)) {
      watch.failed();
    }
    record(outcome, cause, null, timer.nanoTime());
  }

  /** Records a call that turns out to have succeeded earlier. */
  public void succeededAt(long when) {
    record(Outcome.OK, null, null, when);
  }

  private static boolean isFailure(Outcome outcome) {
    return outcome == Outcome.FAILED || outcome == Outcome.TIMED_OUT;
  }

  private void record(
      Outcome outcome, @Nullable FailureCause cause, @Nullable Throwable thrown, long when) {
    if (ENDED.compareAndSet(this, 0, 1)) {
      if (watched != null) {
        watched.end();
      }
      boolean sent = !unsent && (sentAfterAll || !isReplaced());
      if (!sent) {
        meter.unsent();
      }
      if (guarded == null) {
        if (outcome == Outcome.CANCELLED && isCutByTimeout(when)) {
          count(Outcome.TIMED_OUT, new FailureCause(Kind.TIMEOUT, null), when);
        } else {
          count(outcome, cause, when);
        }
      }
      if (traced != null) {
        traced.ended(outcome, sent, when);
      }
      if (activity != null && request != null) {
        activity.ended(request, outcome == Outcome.OK);
      }
      if (guarded != null) {
        guarded.attemptEnded(outcome, cause, thrown);
      }
    }
  }

  private void count(Outcome outcome, @Nullable FailureCause cause, long when) {
    if (outcome != Outcome.CANCELLED) {
      target.ended(isFailure(outcome) ? cause : null, served, when);
    } else {
      noteCancelled(when);
    }
    meter.record(outcome, when - start);
  }

  /** Whether a timeout of the call's method or route is what cancels it now. */
  boolean isCutByTimeout(long now) {
    if (begunUnder != null
        && !answering
        && (begunUnder.expired() || begunUnder.fellDueWithin(CANCELLING_NANOS, now))) {
      return true;
    }
    // A later stage of a publisher begins its call outside the method's body.
    Long at = served == null ? null : served.timedOutAt();
    return at != null && at - start >= 0 && now - at < CANCELLING_NANOS;
  }

  /** Blames the dependency if it had kept its caller waiting for long. */
  void noteCancelled(long when) {
    if (served != null && !answering && when - start >= PATIENCE_NANOS) {
      target.ended(new FailureCause(Kind.ABANDONED, null), served, when);
    }
  }

  private Outcome outcomeOf(Throwable thrown) {
    Deadline deadline = begunUnder != null ? begunUnder : Deadline.current();
    Outcome outcome = deadline != null && deadline.expired() ? Outcome.TIMED_OUT : Outcome.FAILED;
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < 8; depth++, cause = cause.getCause()) {
      if (cause instanceof ConnectException || cause instanceof UnknownHostException) {
        unsent();
      }
      if (FailureCauses.isTimeout(cause)) {
        outcome = Outcome.TIMED_OUT;
      } else if (cause instanceof CancellationException && outcome == Outcome.FAILED) {
        outcome = Outcome.CANCELLED;
      }
    }
    return outcome;
  }
}
