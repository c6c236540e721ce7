package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.bridge.Ticket;
import dev.fusebox.agent.scope.Deadline;
import dev.fusebox.agent.time.Alarm;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Drives a call without ever blocking. Each wait is ended by the awaited event, the timer or the
 * caller's giving up; only the first of them goes on with the call.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete other futures.
final class AsyncCall extends Call {
  private final Caller caller;

  private AsyncCall(Invocation invocation, Caller caller, long start) {
    super(invocation.site, invocation.chain, start);
    this.invocation = invocation;
    this.caller = caller;
  }

  /** The future of a call that could not be admitted at once. */
  static Object start(
      Invocation invocation,
      @Nullable Object @Nullable [] keys,
      long cost,
      @Nullable Progress progress,
      long start) {
    StageCaller caller = new StageCaller(new Reply(), invocation.context());
    new AsyncCall(invocation, caller, start).begin(keys, cost, progress);
    return caller.reply;
  }

  private void begin(@Nullable Object @Nullable [] keys, long cost, @Nullable Progress progress) {
    read(invocation(), keys, cost);
    continueFrom(progress);
    drive();
  }

  /** A publisher that runs the body for each subscriber whom the guards admit. */
  static Object forEachSubscriber(Invocation invocation) {
    // A publisher may be kept and subscribed to long after the settings have changed.
    return type(invocation).wrap(caller -> launch(invocation.underCurrentChain(), caller));
  }

  private static void launch(Invocation invocation, Caller caller) {
    caller.context = invocation.context();
    Site site = invocation.site;
    long now = site.timer.nanoTime();
    @Nullable Object[] keys;
    long cost;
    try {
      keys = invocation.keys();
      cost = invocation.cost();
    } catch (RuntimeException badArgument) {
      caller.answer(null, badArgument);
      return;
    }
    Ticket ticket =
        site.target.hasFaults()
            ? null
            : site.admitAtOnce(invocation.chain, keys, cost, invocation.level(), now);
    if (ticket instanceof Pass pass) {
      new PassedBody(invocation, pass, now, caller, null).start(caller.context);
    } else {
      new AsyncCall(invocation, caller, now).begin(keys, cost, (Progress) ticket);
    }
  }

  /** Takes over a call that was admitted at once, and has failed. */
  static void takeOver(
      Invocation invocation, Pass pass, long start, Caller caller, Throwable failure) {
    AsyncCall call = new AsyncCall(invocation, caller, start);
    call.takeOver(invocation, pass);
    call.releaseSlot();
    call.now = invocation.site.timer.nanoTime();
    call.judge(null, Causes.peel(failure));
    call.drive();
  }

  /** Takes over a subscription that was admitted at once, and has failed or been cancelled. */
  static void takeOver(
      Invocation invocation, Pass pass, long start, Caller caller, PassedBody body) {
    AsyncCall call = new AsyncCall(invocation, caller, start);
    call.takeOver(invocation, pass);
    // The body holds the slot until its work is over.
    call.slot = null;
    call.attemptEnded(body);
  }

  /** Records each subscription to the publisher of a method that is only observed. */
  static Object observe(Invocation invocation, Pass pass, @Nullable Object publisher) {
    return type(invocation)
        .wrap(
            caller -> {
              caller.context = invocation.context();
              new PassedBody(invocation, pass, pass.site.timer.nanoTime(), caller, publisher)
                  .start(caller.context);
            });
  }

  private static AsyncType type(Invocation invocation) {
    return invocation.handles().asyncType(invocation.site.surroundings.host());
  }

  private void drive() {
    if (!advance()) {
      return;
    }
    if (stage == BODY) {
      sent();
      runAttempt();
    } else if (caller.failedElsewhere && chain.recovery != null) {
      // A fallback must not see that thread's own thread-locals, nor block it.
      site.workers.execute(() -> caller.context.run(this::deliver));
    } else {
      deliver();
    }
  }

  @Override
  boolean pause(@Nullable CompletableFuture<?> wake, long nanos) {
    CompletableFuture<@Nullable Void> gate = new CompletableFuture<>();
    Runnable open = () -> gate.complete(null);
    if (wake != null) {
      wake.whenComplete((value, failure) -> open.run());
    }
    caller.whenGivenUp(open);
    if (nanos < FOREVER) {
      Alarm alarm = site.timer.after(nanos, open);
      gate.thenRun(() -> site.timer.disarm(alarm));
    }
    // Whoever frees a slot, or hears from Redis, must not be made to run the application's code.
    gate.thenRunAsync(() -> caller.context.run(this::pauseEnded), site.workers);
    return false;
  }

  private void pauseEnded() {
    caller.failedElsewhere = false;
    resume();
    drive();
  }

  private void runAttempt() {
    new DetachedBody(this, caller) {
      @Override
      @Nullable Object body() throws Throwable {
        return invocation().runBody();
      }

      @Override
      void goOn() {
        attemptEnded(this);
      }
    }.start(caller.context);
  }

  private void attemptEnded(DetachedBody attempt) {
    now = site.timer.nanoTime();
    if (attempt.hasResult() && timeLeft() > 0) {
      judge(attempt.value, attempt.failure == null ? null : Causes.peel(attempt.failure));
    } else if (isAbandoned()) {
      var unused = attempt.abandon(invocation());
      attempt.cancel();
      judge(null, new CancellationException());
    } else {
      overrunMayRepeat = attempt.abandon(invocation());
      attempt.expire();
      judge(null, null);
    }
    drive();
  }

  private void deliver() {
    Failure failed = failure();
    if (failed == null) {
      caller.answer(value(), null);
      return;
    }
    try {
      Object given = failed.answer(invocation());
      if (failed.fellBack) {
        caller.whenGivenUp(
            caller.follow(given, (value, thrown) -> fellBack(failed, value, thrown)));
      } else {
        caller.answer(given, null);
      }
    } catch (Throwable thrown) {
      caller.answer(null, thrown);
    }
  }

  private void fellBack(Failure failed, @Nullable Object value, @Nullable Throwable thrown) {
    caller.answer(
        value,
        thrown == null
            ? null
            : Causes.suppressing(Causes.peel(thrown), failed.exception(invocation(), false)));
  }

  @Override
  boolean isAbandoned() {
    return caller.hasGivenUp();
  }

  @Override
  @Nullable Deadline enclosingDeadline() {
    return null;
  }

  @Override
  boolean mayBlock() {
    return false;
  }
}
