package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.scope.Deadline;
import dev.fusebox.agent.time.Alarm;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Drives a call without ever blocking. Each wait is a gate that the awaited event, the timer or the
 * caller's cancellation opens; only the first of them goes on with the call.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete other futures.
final class AsyncCall extends Call {
  private final Reply answer;
  private final CallerContext context;
  private final Function<@Nullable Object, Work> subscribe;

  private AsyncCall(
      Invocation invocation, Function<@Nullable Object, Work> subscribe, long start, Reply answer) {
    super(invocation.site, invocation.chain, start);
    this.subscribe = subscribe;
    this.invocation = invocation;
    this.answer = answer;
    this.context = answer.context;
  }

  private AsyncCall(Invocation invocation, Function<@Nullable Object, Work> subscribe) {
    this(invocation, subscribe, invocation.site.timer.nanoTime(), new Reply());
  }

  /** The future of a call that could not be admitted at once. */
  static Object start(
      Invocation invocation,
      @Nullable Object @Nullable [] keys,
      long cost,
      @Nullable Progress progress,
      long start) {
    AsyncCall call = new AsyncCall(invocation, Stages::follow, start, new Reply());
    call.read(invocation, keys, cost);
    call.continueFrom(progress);
    call.drive();
    return call.answer;
  }

  /** A publisher that runs the body for each subscriber whom the guards admit. */
  static Object forEachSubscriber(Invocation invocation) {
    return type(invocation)
        .wrap(
            subscribe -> {
              // A publisher may be kept and subscribed to long after the settings have changed.
              Invocation current = invocation.underCurrentChain();
              AsyncCall call = new AsyncCall(current, subscribe);
              call.read(current, current.keys(), current.cost());
              call.drive();
              return call.answer;
            });
  }

  /** Takes over a call that was admitted at once, and has failed. */
  static void takeOver(
      Invocation invocation, Pass pass, long start, Reply reply, Throwable failure) {
    AsyncCall call = new AsyncCall(invocation, Stages::follow, start, reply);
    call.takeOver(invocation, pass);
    call.releaseSlot();
    call.now = invocation.site.timer.nanoTime();
    call.judge(null, Causes.peel(failure));
    call.drive();
  }

  /** Records each subscription to the publisher of a method that is only observed. */
  static Object observe(Invocation invocation, Pass pass, @Nullable Object publisher) {
    return type(invocation)
        .wrap(
            subscribe -> {
              AsyncCall call = new AsyncCall(invocation, subscribe);
              call.takeOver(invocation, pass);
              call.runAttempt(() -> publisher);
              return call.answer;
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
      runAttempt(invocation()::runBody);
    } else {
      deliver();
    }
  }

  @Override
  boolean pause(@Nullable CompletableFuture<?> wake, long nanos) {
    // Whoever frees a slot, or hears from Redis, must not be made to run the application's code.
    gate(wake, nanos)
        .thenRunAsync(
            () ->
                context.run(
                    () -> {
                      resume();
                      drive();
                    }),
            site.timer);
    return false;
  }

  private void runAttempt(DetachedBody.Body body) {
    DetachedBody attempt = new DetachedBody(this, subscribe, body);
    gate(attempt.result(), timeLeft()).thenRun(() -> context.run(() -> attemptEnded(attempt)));
    attempt.start(context);
  }

  private void attemptEnded(DetachedBody attempt) {
    now = site.timer.nanoTime();
    CompletableFuture<@Nullable Object> result = attempt.result();
    if (result.isDone() && timeLeft() > 0) {
      Throwable thrown = result.handle((value, failure) -> failure).join();
      judge(thrown == null ? result.join() : null, thrown == null ? null : Causes.peel(thrown));
    } else if (isAbandoned()) {
      attempt.cancel();
      judge(null, new CancellationException());
    } else {
      attempt.expire();
      judge(null, null);
    }
    drive();
  }

  private CompletableFuture<?> gate(@Nullable CompletableFuture<?> wake, long nanos) {
    CompletableFuture<@Nullable Void> gate = new CompletableFuture<>();
    Runnable open = () -> gate.complete(null);
    if (wake != null) {
      wake.whenComplete((value, failure) -> open.run());
    }
    answer.whenCancelled(open);
    if (nanos >= FOREVER) {
      return gate;
    }
    Alarm alarm = site.timer.after(nanos, open);
    return gate.thenRun(() -> site.timer.disarm(alarm));
  }

  private void deliver() {
    Failure failed = failure();
    try {
      Object given = failed == null ? value() : failed.answer(invocation());
      if (failed == null || !failed.fellBack) {
        answer.complete(given);
        return;
      }
      Work fallback = subscribe.apply(given);
      answer.whenCancelled(fallback.cancel());
      fallback
          .result()
          .whenComplete(
              (value, thrown) ->
                  Stages.complete(
                      answer,
                      value,
                      thrown == null
                          ? null
                          : Causes.suppressing(
                              Causes.peel(thrown), failed.exception(invocation(), false))));
    } catch (Throwable thrown) {
      answer.completeExceptionally(thrown);
    }
  }

  @Override
  boolean isAbandoned() {
    return answer.isCancelled();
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
