package dev.fusebox.core.gate;

import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.call.Driver;
import dev.fusebox.core.call.Failure;
import dev.fusebox.core.call.RetryAfter;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.call.Waits;
import dev.fusebox.core.guard.fallback.FixedAnswer;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.site.TimeLimit;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call through a {@link Gate}, which the hook of a server or a client drives. One thread at a
 * time may use it.
 *
 * <ol>
 *   <li>{@link #admit} or {@link #admitLater} says whether an attempt may go ahead.
 *   <li>The hook draws its fault and does the work, under {@link #limitThread} or {@link
 *       #onTimeout}.
 *   <li>It ends the attempt exactly once. Unless the call {@link #isDone}, a retry follows, from
 *       the first step. A guard may refuse that, so keep the failed result until then.
 *   <li>It records the call by its {@link #outcome}, and gives the caller the {@link #fixedAnswer}
 *       or the {@link #ownException}, or else what the last attempt gave.
 * </ol>
 */
public final class GateCall implements Driver {
  private final Call call;
  private final boolean mayBlock;

  /** Nothing encloses a request: a deadline on its thread is its own. */
  private final boolean outermost;

  private final @Nullable RequestContext context = RequestContext.current();

  private Call.Next next = Call.Next.WAIT;
  private @Nullable TimeLimit timeLimit;
  private @Nullable Alarm alarm;
  private volatile boolean gaveUp;

  /** What the last attempt threw, or what stands for its status. */
  private @Nullable Throwable attemptFailure;

  /** Stands for a status of 500 or over, for the guards. No caller ever sees it. */
  private static final class ServerError extends Exception {
    ServerError() {
      super(null, null, false, false);
    }
  }

  GateCall(Chain chain, Invocation invocation, boolean mayBlock) {
    this.mayBlock = mayBlock;
    this.outermost = chain.target.kind() == TargetKind.ROUTE;
    this.call = new Call(chain, chain.entry, invocation, this, chain.timer.nanoTime());
  }

  /** Waits on this thread for as long as the guards say. False if the call {@link #isDone}. */
  public boolean admit() {
    for (next = call.advance(); next == Call.Next.WAIT; next = call.advance()) {
      Waits.sleep(call);
      call.waited();
    }
    return next == Call.Next.RUN;
  }

  /**
   * As {@link #admit}, without blocking. The future is complete at once unless a guard makes the
   * call wait, and is otherwise completed on a thread of the agent, in the request's context.
   * Cancel it if the caller leaves: if that succeeds, the call ends by itself.
   */
  public CompletableFuture<Boolean> admitLater() {
    next = call.advance();
    if (next != Call.Next.WAIT) {
      return CompletableFuture.completedFuture(next == Call.Next.RUN);
    }
    CompletableFuture<Boolean> admitted = new CompletableFuture<>();
    goOn(admitted);
    return admitted;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete other futures.
  private void goOn(CompletableFuture<Boolean> admitted) {
    if (next != Call.Next.WAIT) {
      if (!admitted.complete(next == Call.Next.RUN) && next == Call.Next.RUN) {
        cancelled();
      }
      return;
    }
    CompletableFuture<@Nullable Void> over = Waits.start(call);
    admitted.whenComplete((yes, cancelled) -> over.complete(null));
    over.thenRunAsync(
        () -> {
          try (Scope unused = enterRequest()) {
            gaveUp = admitted.isCancelled();
            call.waited();
            next = call.advance();
            goOn(admitted);
          }
        },
        call.timer());
  }

  private @Nullable Scope enterRequest() {
    return context == null ? null : context.enter();
  }

  // The work.

  /** Whether the attempt has a timeout. */
  public boolean hasDeadline() {
    return call.hasDeadline();
  }

  /**
   * An attempt's timeout, for a part of its work that goes on after it has ended.
   *
   * @param due a reading of the clock
   * @param exception makes what a caller gets for missing it
   */
  public record Limit(long due, Supplier<Throwable> exception) {}

  /** The timeout of the attempt that has been admitted; null if it has none. */
  public @Nullable Limit limit() {
    long nanos = call.timeoutNanos();
    return call.hasDeadline()
        ? new Limit(call.now() + call.timeLeft(), () -> call.timedOut(nanos, null))
        : null;
  }

  /** How long the attempt had left when it was admitted. */
  public long timeLeftNanos() {
    return call.timeLeft();
  }

  /**
   * Has the timeout, if there is one, stop this thread as a method's does. It holds until the same
   * thread ends the attempt, or calls {@link #leaveThread}.
   */
  public void limitThread() {
    if (call.hasDeadline()) {
      timeLimit = new TimeLimit(call.timer(), call.now() + call.timeLeft());
    }
  }

  /** Ends {@link #limitThread}, as when the work goes on elsewhere, and clears its interrupt. */
  public void leaveThread() {
    if (timeLimit != null) {
      timeLimit.end();
      timeLimit = null;
    }
  }

  /**
   * Runs an action at the timeout, if there is one, on a thread of the agent. It must stop the
   * work, and see that the attempt is ended. It may race with the work's own end.
   */
  public void onTimeout(Runnable action) {
    if (call.hasDeadline()) {
      Timer timer = call.timer();
      alarm = timer.after(call.now() + call.timeLeft() - timer.nanoTime(), action);
    }
  }

  /** Has the attempt judged by how it ends, even if that is after its timeout. */
  public void liftTimeout() {
    call.liftDeadline();
  }

  /** Whether a {@link #fixedAnswer} would stand in for this call, should it fail. */
  public boolean hasFixedAnswer() {
    return call.recovery() instanceof FixedAnswer answer
        && answer.standsInFor(String.valueOf(call.invocation().self));
  }

  /**
   * Takes over the attempt's bulkhead slot, for work that goes on after the attempt has ended, such
   * as a borrowed connection. Release it exactly once.
   */
  public @Nullable Slot takeSlot() {
    return call.takeSlot();
  }

  // The end of an attempt. One that ends after its timeout has timed out, however it ended.

  /** Ends an attempt by what it threw. Null also serves for an error that is the caller's own. */
  public void ended(@Nullable Throwable thrown, boolean mayRepeat) {
    ended(null, thrown, mayRepeat);
  }

  private void ended(@Nullable Object result, @Nullable Throwable thrown, boolean mayRepeat) {
    leaveThread();
    if (alarm != null) {
      call.timer().disarm(alarm);
      alarm = null;
    }
    attemptFailure = thrown;
    call.readClock();
    call.repeatOnlyIf(mayRepeat ? () -> true : () -> false);
    call.bodyEnded(result, thrown);
    next = call.isDone() ? Call.Next.DONE : Call.Next.WAIT;
  }

  /** Ends an attempt by its HTTP status. Only 500 and over is a failure. */
  public void answered(int status, boolean mayRepeat) {
    ended(status >= 500 ? new ServerError() : null, mayRepeat);
  }

  /**
   * As {@link #answered}, for a response that asks for a retry after a time. Under 500 it may then
   * be retried, and is still no failure.
   */
  public void askedToRetry(int status, long afterNanos, boolean mayRepeat) {
    RetryAfter answer = new RetryAfter(afterNanos);
    ended(answer, status >= 500 ? answer : null, mayRepeat);
  }

  /** Ends a step that got a connection. Its time counts, but the server may yet fail to answer. */
  public void connected() {
    call.markInconclusive();
    ended(null, false);
  }

  /** Ends an attempt whose caller has left. It says nothing about the target's health. */
  public void cancelled() {
    gaveUp = true;
    ended(new CancellationException(), false);
  }

  // The result.

  /** False after an attempt that a retry will follow. */
  public boolean isDone() {
    return next == Call.Next.DONE;
  }

  public Outcome outcome() {
    return call.outcome();
  }

  /** The attempts that passed every guard. If there was none, nothing was sent or run. */
  public int attempts() {
    return call.attempts();
  }

  /** When a refused call could pass; 0 if it was not refused. */
  public long retryAfterNanos() {
    Failure failure = call.toFailure();
    return failure == null ? 0 : failure.retryAfterNanos();
  }

  /**
   * The refusal, timeout or cancellation with which the guards ended the call. Null if the last
   * attempt's own result stands.
   */
  public @Nullable Throwable ownException() {
    Failure failure = call.toFailure();
    Throwable thrown = failure == null ? null : failure.exception(call.invocation(), false);
    return Objects.equals(thrown, attemptFailure) ? null : thrown;
  }

  /**
   * The fallback's answer, if one stands in for this call. Asking counts it and marks the request
   * as degraded, so ask once, and only if the answer can still be given.
   */
  public @Nullable FixedAnswer fixedAnswer() {
    Failure failure = call.toFailure();
    if (failure != null && hasFixedAnswer() && call.recovery() instanceof FixedAnswer answer) {
      try (Scope unused = enterRequest()) {
        return answer.answer(call.invocation(), failure);
      }
    }
    return null;
  }

  @Override
  public boolean mayBlock() {
    return mayBlock;
  }

  @Override
  public boolean isAbandoned() {
    return gaveUp || (mayBlock && Thread.currentThread().isInterrupted());
  }

  @Override
  public @Nullable Deadline enclosingDeadline() {
    return mayBlock && !outermost ? Deadline.current() : null;
  }

  @Override
  public boolean isHook() {
    return true;
  }
}
