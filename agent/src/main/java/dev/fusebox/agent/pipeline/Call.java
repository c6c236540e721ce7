package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.breaker.Permit;
import dev.fusebox.agent.scope.Deadline;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.text.Durations;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The way out: judges each attempt for the breaker, decides on a retry, records the call once, and
 * gives the caller's answer. {@link Admission} is the way in.
 */
abstract class Call extends Admission {

  private final long start;

  /** The attempts that have passed every guard. */
  private int attempts;

  /** Whether the last of them has yet to reach the body. */
  private boolean unsent = true;

  /** Whether any of them has reached the body. */
  private boolean bodyRan;

  private Outcome outcome = Outcome.OK;
  private @Nullable Object value;

  /** Null for a success, and for a refusal by this method, whose exception is built on demand. */
  private @Nullable Throwable failure;

  private long retryAfterNanos;

  /** False once nobody is waiting for a fallback's answer. */
  private boolean answerable = true;

  private boolean injected;

  /** For an attempt whose body overran: asked last, before a retry. See {@link TimeLimit}. */
  @Nullable BooleanSupplier overrunMayRepeat;

  Call(Site site, Chain chain, long start) {
    super(site, chain, start);
    this.start = start;
  }

  /** The deadline of a method further up that is waiting for this one, if any. */
  abstract @Nullable Deadline enclosingDeadline();

  @Override
  final void admitted() {
    unsent = true;
    overrunMayRepeat = null;
    if (++attempts > 1) {
      site.meter.retry();
    }
  }

  @Override
  final void sent() {
    bodyRan = true;
    unsent = false;
  }

  @Override
  final void refused(Outcome refusal, long retryAfterNanos) {
    // If it is a retry that is refused, the last real failure stands.
    if (failure == null) {
      outcome = refusal;
      this.retryAfterNanos = retryAfterNanos;
    }
    finish();
  }

  @Override
  final void stopped(Outcome stop) {
    Deadline enclosing = enclosingDeadline();
    if (failure == null) {
      failure =
          stop == Outcome.TIMED_OUT
              ? timedOut(null)
              : new CancellationException(site.target.name() + " was interrupted while it waited");
      outcome = stop;
    }
    if (stop == Outcome.CANCELLED) {
      outcome = enclosing != null && enclosing.expired() ? Outcome.TIMED_OUT : stop;
      answerable = false;
    }
    countUnsent();
    finish();
  }

  @Override
  final void failedInFault(@Nullable Throwable thrown) {
    countUnsent();
    releaseSlot();
    judge(null, thrown);
    injected = true;
  }

  private void countUnsent() {
    if (unsent) {
      unsent = false;
      site.meter.unsent();
    }
  }

  /** Judges the attempt, which ended at {@link #now}. The call is then done, or will try again. */
  final void judge(@Nullable Object returned, @Nullable Throwable thrown) {
    injected = false;
    if (chain.observedTimeoutNanos > 0 && now - timedFrom >= chain.observedTimeoutNanos) {
      site.meter.wouldRefuse(Outcome.TIMED_OUT);
    }
    if (timeLeft() <= 0 && !(thrown instanceof Error)) {
      if (site.timer.wasPausedAt(now + timeLeft())) {
        giveBack();
      }
      failed(timedOut(thrown), true);
    } else if (thrown != null) {
      failed(thrown, false);
    } else {
      succeeded(returned);
    }
  }

  private void succeeded(@Nullable Object returned) {
    boolean bad = false;
    if (chain.readsResult) {
      try {
        bad = Boolean.TRUE.equals(failWhen(returned, false));
        if (bad && lastGood != null) {
          lastGood.returnedFailure();
        } else if (lastGood != null) {
          lastGood.succeeded(returned, now);
        }
      } catch (Throwable e) {
        site.warnOnce("failWhen failed on a result, which counts as a success: " + e);
      }
    }
    report(bad);
    value = returned;
    failure = null;
    outcome = bad ? Outcome.FAILED : Outcome.OK;
    finish();
  }

  private void failed(Throwable thrown, boolean ownTimeout) {
    Throwable bare = Causes.peel(thrown);
    Outcome refusal = Causes.refusal(bare);
    if (refusal != null) {
      giveBack();
      refused(refusal, 0);
      failure = Objects.requireNonNullElse(failure, thrown);
      return;
    }
    failure = thrown;
    Deadline enclosing = enclosingDeadline();
    if (enclosing != null && enclosing.expired()) {
      // The caller's time is up. That is the dependency's doing only if the work had begun by then.
      long due = enclosing.expiredAt();
      if (due - workedFrom > 0 && !site.timer.wasPausedAt(due)) {
        report(true);
      }
      abandon(Outcome.TIMED_OUT);
    } else if (!ownTimeout && (isAbandoned() || Causes.isCancellation(thrown))) {
      abandon(Outcome.CANCELLED);
    } else {
      boolean timeout = Causes.isA(bare, Causes.TIMED_OUT);
      boolean ignored = chain.ignores(thrown);
      if (!ignored) {
        reportOn(thrown, bare, timeout);
      }
      giveBack();
      outcome = ignored ? Outcome.IGNORED : timeout ? Outcome.TIMED_OUT : Outcome.FAILED;
      if (!retries(thrown)) {
        finish();
      }
    }
  }

  private void reportOn(Throwable thrown, Throwable bare, boolean timeout) {
    boolean counts = timeout || chain.breakerFilter.accepts(thrown);
    if (!counts && !(bare instanceof Exception)) {
      return;
    }
    try {
      report(timeout || Objects.requireNonNullElse(failWhen(bare, true), counts));
    } catch (Throwable e) {
      site.warnOnce("failWhen failed on an exception, which counts as it would without: " + e);
      report(counts);
    }
  }

  private @Nullable Boolean failWhen(@Nullable Object judged, boolean thrown) throws Throwable {
    return chain.links.judges().isEmpty()
        ? null
        : invocation().handles().isFailure(invocation().self, judged, thrown);
  }

  private void report(boolean failed) {
    Permit reporting = takePermit();
    if (reporting == null) {
      return;
    }
    boolean slow =
        chain.slowCallNanos > 0
            && now - workedFrom > chain.slowCallNanos
            && !site.timer.wasPausedAt(workedFrom + chain.slowCallNanos);
    if (failed) {
      reporting.failed(slow, now);
    } else {
      reporting.succeeded(slow, now);
    }
  }

  /** Ends the call with no retry and no fallback, since nobody is waiting for it. */
  private void abandon(Outcome ending) {
    giveBack();
    outcome = ending;
    answerable = false;
    finish();
  }

  private boolean retries(Throwable thrown) {
    Retries retry = chain.retry;
    if (retry == null || outcome == Outcome.IGNORED || !retry.filter.accepts(thrown)) {
      return false;
    }
    if (bodyRan && invocation().hasSingleUseArgument()) {
      return false;
    }
    GivenUp givenUp = site.surroundings.givenUp();
    if (attempts >= retry.attempts
        || givenUp.isMarked(thrown, site.target.name(), workedFrom)
        || isOpen()
        || (overrunMayRepeat != null && !overrunMayRepeat.getAsBoolean())
        || !retry.budget.tryRetry(now)) {
      givenUp.mark(thrown, site.target.name(), now);
      return false;
    }
    // An asynchronous retry always pauses, so that attempts that fail at once do not nest.
    waitThen(BREAKER, null, Math.max(mayBlock() ? 0 : 1, retry.pauseNanos(attempts)));
    return true;
  }

  /** Whether the attempt at hand is not the last. */
  final boolean hasAttemptsLeft() {
    return chain.retry != null && attempts < chain.retry.attempts;
  }

  private boolean isOpen() {
    return chain.breaker != null
        && !chain.breakerObserves
        && chain.breaker.state(now) == BreakerState.OPEN;
  }

  private void finish() {
    stage = DONE;
    if (outcome.isRefusal()) {
      site.meter.refused(outcome);
    } else {
      site.meter.record(outcome, now - start);
    }
  }

  /** Null if the call, which is done, has a {@link #value} to return. */
  final @Nullable Failure failure() {
    if (failure == null && !outcome.isRefusal()) {
      return null;
    }
    Failure failed =
        new Failure(
            answerable ? chain : Chain.NONE, outcome, failure, injected, retryAfterNanos, now);
    failed.bodyRan = bodyRan;
    failed.lastGood = lastGood;
    return failed;
  }

  final @Nullable Object value() {
    return value;
  }

  private Throwable timedOut(@Nullable Throwable cause) {
    String limit = Durations.format(Duration.ofNanos(chain.timeoutNanos));
    return invocation().binding().timedOut(site.target.name() + " timed out after " + limit, cause);
  }
}
