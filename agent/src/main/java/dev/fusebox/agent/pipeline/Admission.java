package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.bridge.Ticket;
import dev.fusebox.agent.fault.Injection;
import dev.fusebox.agent.guard.breaker.Permit;
import dev.fusebox.agent.guard.bulkhead.Slot;
import dev.fusebox.agent.guard.fallback.LastGood;
import dev.fusebox.agent.guard.limiter.SharedLimiter;
import dev.fusebox.control.Outcome;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The way in: a call passes its switches, and each attempt passes the breaker, the limits, the
 * bulkhead and any injected fault. {@link Call} is the way out.
 *
 * <p>It is a state machine, so that one copy serves a caller that blocks through each wait and one
 * that must not. Only one thread drives a call at a time.
 */
abstract class Admission extends Ticket {
  /** A wait that only its future ends. It can still be added to a reading of the clock. */
  static final long FOREVER = Long.MAX_VALUE / 4;

  // The stages, in order. They are ints because storing a reference costs a write barrier.
  private static final int SWITCHES = 0;
  static final int BREAKER = 1;
  private static final int SHARED_LIMITS = 2;
  private static final int SHARED_ANSWER = 3;
  private static final int BULKHEAD = 4;
  private static final int QUEUED = 5;
  private static final int FAULT = 6;
  private static final int DELAYED = 7;
  static final int BODY = 8;
  static final int DONE = 9;
  private static final int PAUSED = 10;

  final Site site;
  final Chain chain;
  int stage = SWITCHES;

  /** The latest reading of the clock. Steps that do not wait share one. */
  long now;

  /** Null until the call needs it; there from the start if the chain needs arguments. */
  @Nullable Invocation invocation;

  @Nullable Object @Nullable [] keys;

  /** Null unless the method keeps its last good results. */
  LastGood.@Nullable Call lastGood;

  private long cost = -1;
  private Level level;

  // What the attempt holds.
  @Nullable Permit permit;
  @Nullable Overdue overdue;
  @Nullable Slot slot;
  private boolean holdsRatePermits;
  private long ratePermitsAt;

  /** When the attempt's timeout began, and when its work did. */
  long timedFrom;

  long workedFrom;

  private @Nullable Waiting waiting;

  /** The state of an attempt that has to wait, which most never need. */
  private static final class Waiting {
    int nextStage;
    long nanos;
    @Nullable CompletableFuture<?> wake;
    long forPermitsNanos;
    int sharedLimit;
    @Nullable CompletableFuture<Long> sharedAnswer;
    @Nullable CompletableFuture<Slot> queued;
    @Nullable Injection injection;
  }

  Admission(Site site, Chain chain, long now) {
    super(true);
    this.site = site;
    this.chain = chain;
    this.now = now;
    this.level = chain.level;
  }

  /** Waits for a future or a time, whichever comes first. False if it will call back instead. */
  abstract boolean pause(@Nullable CompletableFuture<?> wake, long nanos);

  /** Whether the caller has given up. */
  abstract boolean isAbandoned();

  abstract boolean mayBlock();

  /** The attempt was refused, and holds nothing. */
  abstract void refused(Outcome refusal, long retryAfterNanos);

  /** The attempt ended before its work began, for want of time or of a caller. */
  abstract void stopped(Outcome outcome);

  /** The attempt has passed every guard. */
  abstract void admitted();

  /** The attempt is entering the body. */
  abstract void sent();

  /** The attempt's work has ended in an injected fault, or (with null) at its deadline. */
  abstract void failedInFault(@Nullable Throwable injected);

  /** Takes in the arguments, and what has been read from them. */
  final void read(Invocation given, @Nullable Object @Nullable [] keys, long cost) {
    this.invocation = given;
    this.keys = keys;
    this.cost = cost;
    this.level = given.level();
    this.lastGood = chain.recovery == null ? null : chain.recovery.begin(given, keys);
  }

  /** Goes on from where a call stopped that could not be admitted at once. */
  final void continueFrom(@Nullable Progress progress) {
    if (progress != null) {
      permit = progress.permit;
      limitsAnswered(progress.limitsAnswer);
    }
  }

  /** Takes over a call that was admitted at once, and whose body has run. */
  final void takeOver(Invocation given, Pass pass) {
    invocation = given;
    permit = pass.permit;
    slot = pass.slot;
    timedFrom = now;
    workedFrom = now;
    stage = BODY;
    admitted();
    sent();
    if (chain.retry != null) {
      try {
        read(given, given.keys(), given.cost());
      } catch (RuntimeException spoilt) {
        site.warnOnce("a key could not be read again for a retry, which goes without: " + spoilt);
      }
    }
  }

  final Invocation invocation() {
    return Objects.requireNonNull(invocation);
  }

  /** Goes on until the body must run or the call is done. False if it is paused instead. */
  final boolean advance() {
    while (true) {
      if (stage == SWITCHES) {
        passSwitches();
      }
      if (stage == BREAKER) {
        passBreakerAndLimits();
      }
      if (stage == SHARED_LIMITS || stage == SHARED_ANSWER) {
        passSharedLimit();
      }
      if (stage == BULKHEAD) {
        passBulkhead();
      }
      if (stage == QUEUED) {
        leaveQueue();
      }
      if (stage == FAULT) {
        startWork();
      }
      if (stage == DELAYED) {
        injectFault();
      }
      if (stage == BODY || stage == DONE) {
        return true;
      }
      if (stage == PAUSED) {
        if (!pause(waiting().wake, waiting().nanos)) {
          return false;
        }
        resume();
      }
    }
  }

  private void passSwitches() {
    if (chain.feature != null && !chain.feature.isOn()) {
      refused(Outcome.OFF, 0);
    } else if (chain.shedding != null && chain.shedding.sheds(level)) {
      refused(Outcome.SHED, 0);
    } else {
      if (chain.retry != null) {
        chain.retry.budget.called(now);
      }
      stage = BREAKER;
    }
  }

  private void passBreakerAndLimits() {
    if (chain.breaker != null) {
      permit = chain.breaker.tryAcquire(now);
      if (permit == null && !chain.breakerObserves) {
        refused(Outcome.OPEN, chain.breaker.retryAfterNanos(now));
        return;
      } else if (permit == null) {
        site.meter.wouldRefuse(Outcome.OPEN);
      }
    }
    limitsAnswered(chain.limits.acquire(keys, cost, level, site.meter, now));
  }

  private void limitsAnswered(long answer) {
    if (answer < 0) {
      limited(answer);
      return;
    }
    holdsRatePermits = true;
    ratePermitsAt = now;
    if (chain.limits.hasShared) {
      waiting().forPermitsNanos = answer;
      waiting().sharedLimit = 0;
      stage = SHARED_LIMITS;
    } else {
      waitThen(BULKHEAD, null, answer);
    }
  }

  private void passSharedLimit() {
    Waiting state = waiting();
    Limits.Limit<SharedLimiter> limit = chain.limits.shared.get(state.sharedLimit);
    Object key = limit.key(keys);
    int reserve = limit.held.reserve(level);
    long answer =
        stage == SHARED_ANSWER
            ? Objects.requireNonNull(state.sharedAnswer).join()
            : limit.limiter.tryAcquire(key, limit.cost(cost), reserve, now);
    if (answer == SharedLimiter.ASK && !mayBlock()) {
      state.sharedAnswer = limit.limiter.ask(key, limit.cost(cost), reserve);
      waitThen(SHARED_ANSWER, state.sharedAnswer, FOREVER);
      return;
    } else if (answer == SharedLimiter.ASK) {
      answer = limit.limiter.askAndWait(key, limit.cost(cost), reserve);
      now = site.timer.nanoTime();
    }
    answer = limit.interpret(answer, reserve, site.meter);
    state.forPermitsNanos = Math.max(state.forPermitsNanos, answer);
    if (answer < 0) {
      limited(answer);
    } else if (++state.sharedLimit < chain.limits.shared.size()) {
      stage = SHARED_LIMITS;
    } else {
      waitThen(BULKHEAD, null, state.forPermitsNanos);
    }
  }

  private void limited(long answer) {
    refuse(Limits.refusal(answer), Limits.retryAfterNanos(answer));
  }

  private void passBulkhead() {
    timedFrom = now;
    stage = FAULT;
    Slots bulkhead = chain.bulkhead;
    slot = bulkhead == null ? null : bulkhead.tryEnter(keys, level);
    if (bulkhead == null || slot != null) {
      return;
    }
    if (bulkhead.observes) {
      site.meter.wouldRefuse(bulkhead.refusal(level));
      return;
    }
    CompletableFuture<Slot> queued = bulkhead.enqueue(keys, level);
    if (queued == null) {
      refuse(bulkhead.refusal(level), 0);
    } else {
      waiting().queued = queued;
      waitThen(QUEUED, queued, Math.min(bulkhead.maxWaitNanos, timeLeft()));
    }
  }

  private void leaveQueue() {
    stopWaiting();
    if (timeLeft() <= 0) {
      giveBack();
      stopped(Outcome.TIMED_OUT);
    } else if (slot == null) {
      refuse(Outcome.FULL, 0);
    } else {
      stage = FAULT;
    }
  }

  private void startWork() {
    holdsRatePermits = false;
    workedFrom = now;
    admitted();
    if (chain.slowCallNanos > 0 && permit != null) {
      overdue = new Overdue(permit, site.timer, now + chain.slowCallNanos);
      site.timer.arm(overdue, now + chain.slowCallNanos);
    }
    Injection injection =
        invocation != null && site.target.hasFaults() ? site.target.inject(null) : null;
    if (injection == null) {
      stage = BODY;
      return;
    }
    waiting().injection = injection;
    if (injection.delayNanos() == 0) {
      stage = DELAYED;
    } else {
      waitThen(DELAYED, injection.hold(site.timer), Math.max(1, timeLeft()));
    }
  }

  private void injectFault() {
    Injection injection = Objects.requireNonNull(waiting().injection);
    stopWaiting();
    if (timeLeft() <= 0) {
      failedInFault(null);
    } else if (injection.replaces()) {
      Binding binding = invocation().binding();
      failedInFault(injection.error(binding.loader(), () -> binding.injected(injection.message())));
    } else {
      stage = BODY;
    }
  }

  /** The time until the attempt's deadline. */
  final long timeLeft() {
    return chain.timeoutNanos == 0 ? FOREVER : timedFrom + chain.timeoutNanos - now;
  }

  final void waitThen(int nextStage, @Nullable CompletableFuture<?> wake, long nanos) {
    if (nanos <= 0) {
      stage = nextStage;
      return;
    }
    Waiting state = waiting();
    state.nextStage = nextStage;
    state.wake = wake;
    state.nanos = nanos;
    stage = PAUSED;
  }

  /** Goes on after a pause. */
  final void resume() {
    now = site.timer.nanoTime();
    stage = waiting().nextStage;
    if (isAbandoned()) {
      stopWaiting();
      giveBack();
      stopped(Outcome.CANCELLED);
    }
  }

  /** Leaves the bulkhead's queue, with the slot if it came in time, and a fault's hold. */
  private void stopWaiting() {
    Waiting state = waiting();
    if (state.queued != null && !state.queued.cancel(false)) {
      slot = state.queued.join();
    }
    if (state.injection != null && state.wake != null) {
      state.wake.cancel(false);
    }
    state.queued = null;
    state.injection = null;
    state.wake = null;
  }

  private void refuse(Outcome refusal, long retryAfterNanos) {
    giveBack();
    refused(refusal, retryAfterNanos);
  }

  /** Gives back all that an attempt without a verdict holds. */
  final void giveBack() {
    releaseSlot();
    Permit held = takePermit();
    if (held != null) {
      held.released();
    }
    if (holdsRatePermits) {
      holdsRatePermits = false;
      chain.limits.release(keys, cost, ratePermitsAt, now);
    }
  }

  final void releaseSlot() {
    Slot held = slot;
    if (held != null) {
      slot = null;
      held.release();
    }
  }

  /** The breaker's permit, which the caller must report on. */
  final @Nullable Permit takePermit() {
    Permit taken = overdue == null ? permit : overdue.end(site.timer);
    overdue = null;
    permit = null;
    return taken;
  }

  private Waiting waiting() {
    if (waiting == null) {
      waiting = new Waiting();
    }
    return waiting;
  }
}
