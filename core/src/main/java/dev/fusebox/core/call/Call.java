package dev.fusebox.core.call;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.text.Durations;
import dev.fusebox.core.context.SpanEvent;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.time.Timer;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of one call that has to wait, is refused, misses its deadline or fails. A call that is
 * admitted at once and returns in time needs none.
 *
 * <p>A call goes in through its guards, does its work, and comes out through their permits in
 * reverse. A permit may send it in again, as a retry does. When it has come all the way out it is
 * recorded, once. It never blocks or runs the body: {@link #advance} tells a {@link Driver} when
 * to, so that blocking and asynchronous methods share this class. One thread at a time may use it.
 */
public final class Call {
  /** What the driver must do before it calls {@link #advance} again. */
  public enum Next {
    /** Wait for {@link #waitsFor} or {@link #waitNanos}, and then call {@link #waited}. */
    WAIT,
    /** Run the body, and then call {@link #bodyEnded}. */
    RUN,
    /** Nothing: the call has a {@link #value} or a {@link #toFailure}. */
    DONE
  }

  private final Chain chain;
  private final Invocation invocation;
  private final Driver driver;
  private final long start;
  private final @Nullable InboundRequest request = InboundRequest.current();

  private Admission admission;

  /** The latest reading of the clock. Steps that do not wait share one. */
  private long now;

  private boolean done;
  private boolean bodyRan;
  private @Nullable Recovery recovery;

  /** The attempts that have passed every guard. */
  private int attempts;

  /** The time from the call's start after which no further attempt's work begins. */
  private long retryWithinNanos = Deferred.FOREVER;

  /** Whether the last attempt that did any work left a result, and a retry is to follow. */
  private boolean resultStands;

  // The attempt at hand.
  private long attemptStart;
  private long workStart;
  private long timeoutNanos;
  private long deadline;
  private long retryPauseNanos = -1;
  private boolean workBegan;
  private boolean isolated;
  private boolean slotTaken;
  private boolean hasVerdict;
  private boolean inconclusive;
  private boolean failedByItself;
  private @Nullable BooleanSupplier mayRepeatWork;

  // What the caller will get, unless a later attempt does better.
  private Outcome outcome = Outcome.OK;
  private @Nullable Object value;
  private @Nullable Throwable failure;
  private @Nullable Refusal refusal;
  private boolean injected;

  /** A call that has got as far as the admission, at the time of its start. */
  public Call(Chain chain, Admission admission, Invocation invocation, Driver driver, long start) {
    this.chain = chain;
    this.admission = admission;
    this.invocation = invocation;
    this.driver = driver;
    this.recovery = chain.recovery;
    this.start = start;
    this.now = start;
    this.attemptStart = start;
  }

  /** Notes that the call was admitted at once, and that its body has been started. */
  public void bodyStarted() {
    startDeadline();
    attempts = 1;
    bodyRan = true;
    workStart = start;
    workBegan = true;
    if (chain.readsArguments) {
      invocation.readKeysAgain();
    }
  }

  // The way in.

  /** Moves the call forward until it must wait, run its body or finish, which the driver does. */
  public Next advance() {
    while (!done && retryPauseNanos < 0) {
      admission = admission.advance(invocation, now);
      startDeadline();
      Decision decision = admission.decision;
      if (decision instanceof Deferred deferred) {
        if (deferred.nanos > 0) {
          return Next.WAIT;
        }
        admission = admission.then(deferred.resume(this));
      } else if (decision instanceof Refusal refused) {
        SpanEvent.REFUSAL.add(invocation.owner(), chain.target.name(), refused.outcome.key());
        endWithoutVerdict(refused.outcome, null, refused);
      } else if (decision instanceof InjectedAnswer replacement) {
        meter().unsent();
        judge(replacement.returned, replacement.thrown, true);
      } else if (workBegan) {
        bodyRan = true;
        return Next.RUN;
      } else if (retryTimeLeft() < 0) {
        endWithoutVerdict(outcome, null, null);
      } else {
        beginWork();
      }
    }
    return done ? Next.DONE : Next.WAIT;
  }

  /** Starts the attempt's time, if it has just got a permit that limits it. */
  private void startDeadline() {
    if (!workBegan && !hasDeadline()) {
      timeoutNanos = admission.timeoutNanos();
      deadline = now + timeoutNanos;
    }
  }

  private void beginWork() {
    workBegan = true;
    resultStands = false;
    workStart = now;
    if (++attempts > 1) {
      meter().retry();
      SpanEvent.RETRY.add(invocation.owner(), chain.target.name(), Integer.toString(attempts - 1));
    }
    for (Admission node = admission; node != null; node = node.previous) {
      if (node.decision instanceof Permit permit) {
        permit.workBegins(this);
      }
    }
    Injection injection =
        chain.target.hasFaults() && !driver.isHook() ? chain.target.inject(null) : null;
    if (injection != null) {
      admission = admission.then(new InjectedFault(injection, chain));
    }
  }

  /** The future whose completion ends the current wait early, or null if there is none. */
  public @Nullable CompletableFuture<?> waitsFor() {
    return admission.decision instanceof Deferred deferred ? deferred.until : null;
  }

  /** How long the current wait may last. */
  public long waitNanos() {
    return admission.decision instanceof Deferred deferred
        ? Math.min(Math.min(deferred.nanos, timeLeft()), Math.max(0, retryTimeLeft()))
        : retryPauseNanos;
  }

  /** How much longer a retry may take to get to its work. */
  private long retryTimeLeft() {
    return workBegan ? Deferred.FOREVER : retryWithinNanos - (now - start);
  }

  /** Tells the call that its wait is over. */
  public void waited() {
    readClock();
    boolean abandoned = driver.isAbandoned();
    if (admission.decision instanceof Deferred deferred) {
      if (!abandoned && timeLeft() > 0 && retryTimeLeft() > 0) {
        admission = admission.then(deferred.resume(this));
        return;
      }
      deferred.cancel(this);
      if (!driver.isHook() && (workBegan || attempts == 0)) {
        meter().unsent();
      }
    } else {
      retryPauseNanos = -1;
      attemptStart = now;
      if (!abandoned) {
        return;
      }
    }
    if (abandoned) {
      String message = chain.target.name() + " was interrupted while it waited";
      failure = failure != null ? failure : new CancellationException(message);
      abandon(expiredEnclosingDeadline() != null ? Outcome.TIMED_OUT : Outcome.CANCELLED);
    } else if (workBegan) {
      judge(null, null, true);
    } else {
      endWithoutVerdict(Outcome.TIMED_OUT, timedOut(null), null);
    }
  }

  // The work.

  public Admission admission() {
    return admission;
  }

  /** Whether the body must run on a thread of the agent. */
  public boolean isIsolated() {
    return isolated;
  }

  public boolean hasDeadline() {
    return timeoutNanos > 0;
  }

  public long timeoutNanos() {
    return timeoutNanos;
  }

  /** Has work that has begun judged by how it ends, even if that is after its deadline. */
  public void liftDeadline() {
    timeoutNanos = 0;
  }

  /** Whether another attempt could follow this one. */
  public boolean hasAttemptsLeft() {
    for (Admission node = admission; node != null; node = node.previous) {
      if (node.decision instanceof Permit permit && permit.mayRetry(this)) {
        return true;
      }
    }
    return false;
  }

  /** Says how to ask whether the work may be done again, as after it has outlived its deadline. */
  public void repeatOnlyIf(BooleanSupplier mayRepeat) {
    mayRepeatWork = mayRepeat;
  }

  /** The time until the attempt's deadline. */
  public long timeLeft() {
    return hasDeadline() ? deadline - now : Deferred.FOREVER;
  }

  /**
   * Transfers the attempt's bulkhead slot to the caller, who must release it when the body has
   * stopped running.
   */
  public @Nullable Slot takeSlot() {
    Slot slot = slotTaken ? null : admission.slot();
    slotTaken = true;
    return slot;
  }

  /** Tells the call what its body returned or threw, at the time of the last {@link #readClock}. */
  public void bodyEnded(@Nullable Object returned, @Nullable Throwable thrown) {
    judge(returned, thrown, false);
  }

  /**
   * Says that the work's success, unlike its failure, would show nothing of the target's health.
   */
  public void markInconclusive() {
    inconclusive = true;
  }

  // The way out.

  /** Decides what the end of the attempt's work means. */
  private void judge(@Nullable Object returned, @Nullable Throwable thrown, boolean byFault) {
    injected = byFault;
    boolean late = timeLeft() <= 0 && !(thrown instanceof Error);
    Throwable ending = late ? timedOut(thrown) : thrown;
    if (ending == null) {
      value = returned;
      failure = null;
      outcome = Outcome.OK;
      hasVerdict = !inconclusive;
      leaveGuards();
      return;
    }
    Throwable bare = Causes.peel(ending);
    Outcome refusedBeneath = Causes.refusal(bare);
    if (refusedBeneath != null) {
      endWithoutVerdict(refusedBeneath, ending, null);
      return;
    }
    failure = ending;
    Deadline enclosing = expiredEnclosingDeadline();
    if (enclosing != null) {
      // The caller's time is up. That is the dependency's doing only if the work had begun by then.
      long due = enclosing.expiredAt();
      hasVerdict = due - workStart > 0 && !chain.timer.wasPausedAt(due);
      abandon(Outcome.TIMED_OUT);
    } else if (!late && (driver.isAbandoned() || Causes.isCancellation(ending))) {
      abandon(Outcome.CANCELLED);
    } else if (chain.ignores(ending)) {
      outcome = Outcome.IGNORED;
      leaveGuards();
    } else {
      outcome = Causes.isA(bare, Causes.TIMED_OUT) ? Outcome.TIMED_OUT : Outcome.FAILED;
      // A deadline that passed while the JVM stood still says nothing about the dependency.
      hasVerdict = !late || !chain.timer.wasPausedAt(deadline);
      failedByItself = true;
      leaveGuards();
    }
  }

  /**
   * Ends an attempt that says nothing about the dependency. An earlier attempt's failure or result
   * stands.
   */
  private void endWithoutVerdict(
      Outcome ending, @Nullable Throwable thrown, @Nullable Refusal refused) {
    if (failure == null && !resultStands) {
      outcome = ending;
      failure = thrown;
      refusal = refused;
    }
    leaveGuards();
  }

  /** Ends the call with no retry and no fallback, since nobody is waiting for it. */
  private void abandon(Outcome ending) {
    outcome = ending;
    recovery = null;
    leaveGuards();
  }

  /** Goes out through the permits, until one asks for a retry or the call is done. */
  private void leaveGuards() {
    Slot slot = takeSlot();
    if (slot != null) {
      slot.release();
    }
    for (; admission.previous != null; admission = admission.previous) {
      if (admission.decision instanceof Permit permit) {
        permit.exit(this);
        if (retryPauseNanos >= 0) {
          prepareRetry();
          return;
        }
      }
    }
    done = true;
    if (!driver.isHook()) {
      record();
    }
  }

  private void record() {
    meter().record(outcome, now - start);
    if (outcome == Outcome.FAILED || outcome == Outcome.TIMED_OUT) {
      FailureCause cause =
          failure == null
              ? new FailureCause(FailureCause.Kind.RESULT, null)
              : FailureCauses.of(failure, outcome == Outcome.TIMED_OUT);
      chain.target.failed(cause, request, start, now);
    }
  }

  private void prepareRetry() {
    resultStands = failure == null;
    timeoutNanos = 0;
    workBegan = false;
    isolated = false;
    slotTaken = false;
    hasVerdict = false;
    failedByItself = false;
    mayRepeatWork = null;
    if (retryPauseNanos == 0) {
      retryPauseNanos = -1;
      attemptStart = now;
    }
  }

  /** Whether the application's code may yet run, to answer for a failure. */
  public boolean mayRecover() {
    return recovery != null;
  }

  /** What answers for a failure, if anything does. */
  public @Nullable Recovery recovery() {
    return recovery;
  }

  public boolean isDone() {
    return done;
  }

  /** Null if the call, which is done, has a {@link #value} to return. */
  public @Nullable Failure toFailure() {
    return failure == null && refusal == null
        ? null
        : new Failure(chain, recovery, failure, refusal, injected, bodyRan, now);
  }

  private @Nullable Deadline expiredEnclosingDeadline() {
    Deadline enclosing = driver.enclosingDeadline();
    return enclosing != null && enclosing.expired() ? enclosing : null;
  }

  private Throwable timedOut(@Nullable Throwable cause) {
    return timedOut(timeoutNanos, cause);
  }

  /** The exception for work that has outlasted a timeout of this length. */
  public Throwable timedOut(long nanos, @Nullable Throwable cause) {
    String limit = Durations.format(Duration.ofNanos(nanos));
    return invocation.binding().timedOut(chain.target.name() + " timed out after " + limit, cause);
  }

  // What guards may ask of a call.

  /** Has the attempt's body run on a thread of the agent. */
  public void isolate() {
    isolated = true;
  }

  /** Has this call, should it fail, answered by a recovery of its own in place of the chain's. */
  public void recoverWith(Recovery own) {
    recovery = own;
  }

  /** Counts a result as a failure. The caller still gets it. */
  public void countAsFailed() {
    outcome = Outcome.FAILED;
  }

  /**
   * From {@link Permit#exit}: keeps that permit, and enters the guards inside it again.
   *
   * @param withinNanos the retry is given up if it has not passed them this long after {@link
   *     #start}
   */
  public void retryAfter(long pauseNanos, long withinNanos) {
    retryWithinNanos = withinNanos;
    // An asynchronous retry always pauses, so that attempts that fail at once do not nest.
    retryPauseNanos = Math.max(driver.mayBlock() ? 0 : 1, pauseNanos);
  }

  /** Whether the attempt's work failed, and was not refused, cancelled or ignored. */
  public boolean failedByItself() {
    return failedByItself;
  }

  /**
   * Whether another attempt would be admitted, and would not repeat what must be done only once.
   * Ask it last: a yes stops an overrunning body from writing any more.
   */
  public boolean tryRepeat() {
    return !chain.refuses(invocation, now)
        && (mayRepeatWork == null || mayRepeatWork.getAsBoolean());
  }

  /** Brings {@link #now} up to date, after something that took time. */
  public void readClock() {
    now = chain.timer.nanoTime();
  }

  public long now() {
    return now;
  }

  public long start() {
    return start;
  }

  public long attemptStart() {
    return attemptStart;
  }

  /** When the attempt had passed every guard. */
  public long workStart() {
    return workStart;
  }

  /** Whether the attempt has passed every guard. */
  public boolean hasBegunWork() {
    return workBegan;
  }

  /**
   * Whether the attempt says anything about the dependency's health. An attempt that was refused or
   * cancelled does not.
   */
  public boolean hasVerdict() {
    return hasVerdict;
  }

  public boolean mayBlock() {
    return driver.mayBlock();
  }

  /** Whether any attempt has reached the body, which may have used up an argument. */
  public boolean bodyRan() {
    return bodyRan;
  }

  /** Whether a fault, and not the body, ended the attempt. */
  public boolean wasInjected() {
    return injected;
  }

  public int attempts() {
    return attempts;
  }

  public Outcome outcome() {
    return outcome;
  }

  public @Nullable Object value() {
    return value;
  }

  public @Nullable Throwable failure() {
    return failure;
  }

  public Invocation invocation() {
    return invocation;
  }

  public Meter meter() {
    return chain.meter;
  }

  public Timer timer() {
    return chain.timer;
  }
}
