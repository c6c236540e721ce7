package dev.fusebox.core.site;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Admission;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.call.Driver;
import dev.fusebox.core.call.Failure;
import dev.fusebox.core.call.Waits;
import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.Scope;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Drives a call without ever blocking. Each wait is ended by the awaited event, the timer or the
 * caller's giving up; only the first of them goes on with the call.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete other futures.
final class AsyncCall implements Driver {
  private final Site site;
  private final Call call;
  private final Caller caller;

  /** What the body returned, if it has run already and only its subscriptions are recorded. */
  private @Nullable Object publisher;

  AsyncCall(
      Site site,
      Chain chain,
      Admission admission,
      Invocation invocation,
      Caller caller,
      long start) {
    this.call = new Call(chain, admission, invocation, this, start);
    this.site = site;
    this.caller = caller;
  }

  /** A publisher that runs the body for each subscriber whom the guards admit. */
  static Object forEachSubscriber(
      Site site, Chain chain, Invocation invocation, @Nullable SampledCall sampled) {
    return type(site, invocation)
        .wrap(
            caller -> {
              caller.sampled = sampled;
              subscribe(site, chain, invocation, caller);
            });
  }

  private static void subscribe(Site site, Chain made, Invocation arguments, Caller caller) {
    // A publisher may be kept, and subscribed to long after the settings have changed.
    Chain current = site.chain();
    Chain chain = (current.links.isLazy() ? current : made.shared()).forCurrentRequest();
    Invocation invocation = arguments.again(chain.links);
    caller.context = Site.context(chain, invocation);
    long start = chain.timer.nanoTime();
    try {
      if (chain.readsArguments) {
        invocation.readKeys();
      }
    } catch (RuntimeException badArgument) {
      caller.answer(null, badArgument);
      return;
    }
    launch(site, chain, invocation, caller, start, null);
  }

  private static void launch(
      Site site,
      Chain chain,
      Invocation invocation,
      Caller caller,
      long start,
      @Nullable Object publisher) {
    EntryTicket ticket = site.ticket(chain, chain.entry.advance(invocation, start), null);
    if (ticket.skips || caller.sampled != null) {
      AsyncCall call = new AsyncCall(site, chain, ticket.admission, invocation, caller, start);
      call.publisher = publisher;
      call.drive();
    } else {
      new AdmittedSubscription(ticket, invocation, caller, start).follow(publisher);
    }
  }

  /** Records each subscription to the publisher of a method that is only observed. */
  static Object observe(
      Site site,
      Chain made,
      Invocation invocation,
      @Nullable Object publisher,
      @Nullable SampledCall sampled) {
    return type(site, invocation)
        .wrap(
            caller -> {
              Chain chain = made.shared().forCurrentRequest();
              caller.sampled = sampled;
              // What the subscriber does with the result must not be credited to this call.
              caller.context =
                  sampled == null
                      ? Site.context(chain, invocation)
                      : CallerContext.capture(invocation.owner());
              launch(site, chain, invocation, caller, chain.timer.nanoTime(), publisher);
            });
  }

  private static AsyncType type(Site site, Invocation invocation) {
    return invocation.handles().adapter(AsyncType.class, site.surroundings.host());
  }

  /** Leaves the first attempt's bulkhead slot to whoever holds it already. */
  AsyncCall withoutSlot() {
    var unused = call.takeSlot();
    return this;
  }

  /** Goes on with a call that was admitted at once, and has failed. */
  void takeOver(Throwable failure) {
    call.bodyStarted();
    call.readClock();
    call.bodyEnded(null, caller.unwrap(failure));
    drive();
  }

  void drive() {
    Call.Next next = call.advance();
    if (next == Call.Next.WAIT) {
      await();
    } else if (next == Call.Next.RUN) {
      runAttempt();
    } else if (call.outcome() != Outcome.OK && call.mayRecover() && caller.isAway()) {
      // A fallback must not see that thread's own thread-locals, nor block it.
      site.workers.execute(() -> resume(this::deliver));
    } else {
      deliver();
    }
  }

  private void await() {
    CompletableFuture<@Nullable Void> over = Waits.start(call);
    caller.whileWaiting(() -> over.complete(null));
    over.thenRunAsync(() -> resume(this::waited), site.workers);
  }

  private void resume(Runnable step) {
    caller.resume(() -> caller.context.run(step));
  }

  private void waited() {
    caller.failedElsewhere = false;
    call.waited();
    drive();
  }

  private void runAttempt() {
    new DetachedBody(site, call, caller) {
      @Override
      @Nullable Object body() throws Throwable {
        return publisher != null ? publisher : call.invocation().runBody();
      }

      @Override
      void goOn() {
        attemptEnded(this);
      }
    }.start(caller.context);
  }

  private void attemptEnded(DetachedBody attempt) {
    call.readClock();
    if (attempt.hasResult() && call.timeLeft() > 0) {
      call.bodyEnded(
          attempt.value, attempt.failure == null ? null : caller.unwrap(attempt.failure));
    } else if (isAbandoned()) {
      var unused = attempt.abandon(call.invocation());
      attempt.cancel();
      call.bodyEnded(null, new CancellationException());
    } else {
      call.repeatOnlyIf(attempt.abandon(call.invocation()));
      attempt.expire(site.surroundings.lingeringSlots());
      call.bodyEnded(null, null);
    }
    drive();
  }

  private void deliver() {
    Failure failed = call.toFailure();
    if (failed == null) {
      caller.answer(call.value(), null);
      return;
    }
    try {
      Object given = failed.answer(call.invocation());
      if (failed.fellBack()) {
        followFallback(failed, given);
      } else {
        caller.answer(given, null);
      }
    } catch (Throwable thrown) {
      caller.answer(null, thrown);
    }
  }

  private void followFallback(Failure failed, @Nullable Object result) {
    SampledCall sampled = failed.sampledFallback();
    Caller.Listener listener =
        sampled == null
            ? (value, thrown) -> fellBack(failed, value, thrown)
            : (value, thrown) -> caller.context.run(() -> fellBack(failed, value, thrown));
    try (Scope unused = SampledCall.enter(sampled)) {
      caller.whenGivenUp(caller.follow(result, listener));
    }
  }

  private void fellBack(Failure failed, @Nullable Object value, @Nullable Throwable thrown) {
    caller.answer(
        value,
        thrown == null
            ? null
            : Causes.suppressing(
                caller.unwrap(thrown), failed.exception(call.invocation(), false)));
  }

  @Override
  public boolean isAbandoned() {
    return caller.hasGivenUp();
  }

  @Override
  public @Nullable Deadline enclosingDeadline() {
    return null;
  }

  @Override
  public boolean mayBlock() {
    return false;
  }
}
