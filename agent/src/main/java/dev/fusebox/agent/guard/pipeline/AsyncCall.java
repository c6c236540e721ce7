package dev.fusebox.agent.guard.pipeline;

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
  private final CompletableFuture<@Nullable Object> answer = new CompletableFuture<>();
  private final CallerContext context = new CallerContext();
  private final Function<@Nullable Object, Work> subscribe;
  private final DetachedBody.Body body;

  /** What a cancellation must do at this moment. */
  private volatile Runnable onCancel = () -> {};

  private AsyncCall(
      Invocation invocation,
      Function<@Nullable Object, Work> subscribe,
      DetachedBody.Body body,
      long start) {
    super(invocation.site, invocation.chain, start);
    this.subscribe = subscribe;
    this.body = body;
    this.invocation = invocation;
  }

  /** What a guarded method returns. Its body runs once the guards admit it. */
  static Object guard(Invocation invocation) {
    Site site = invocation.site;
    return type(invocation)
        .wrap(
            subscribe -> {
              // A publisher may be kept and subscribed to long after the settings have changed.
              Invocation current = invocation.underCurrentChain();
              return new AsyncCall(current, subscribe, current::runBody, site.timer.nanoTime())
                  .launch();
            });
  }

  /** What a method that is only recorded returns, given what its body returned. */
  static Object observe(Invocation invocation, Object returned, long start) {
    AsyncType type = type(invocation);
    Object watched =
        type.wrap(
            subscribe -> {
              long from = type.isLazy() ? invocation.site.timer.nanoTime() : start;
              return new AsyncCall(invocation, subscribe, () -> returned, from).launch();
            });
    return type.isLazy() ? watched : returned;
  }

  private static AsyncType type(Invocation invocation) {
    return invocation.handles().asyncType(invocation.site.surroundings.host());
  }

  private CompletableFuture<@Nullable Object> launch() {
    try {
      read(invocation());
    } catch (RuntimeException badArgument) {
      return CompletableFuture.failedFuture(badArgument);
    }
    drive();
    if (!answer.isDone()) {
      answer.whenComplete(
          (value, failure) -> {
            if (isAbandoned()) {
              onCancel.run();
            }
          });
    }
    return answer;
  }

  private void drive() {
    if (!advance()) {
      return;
    }
    if (stage == BODY) {
      runAttempt();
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

  private void runAttempt() {
    sent();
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
    whenCancelled(open);
    if (nanos >= FOREVER) {
      return gate;
    }
    Alarm alarm = site.timer.after(nanos, open);
    return gate.thenRun(() -> site.timer.disarm(alarm));
  }

  private void whenCancelled(Runnable action) {
    onCancel = action;
    if (isAbandoned()) {
      action.run();
    }
  }

  private void deliver() {
    try {
      Object given = answer();
      if (!fellBack) {
        answer.complete(given);
        return;
      }
      Work fallback = subscribe.apply(given);
      whenCancelled(fallback.cancel());
      fallback
          .result()
          .whenComplete(
              (value, thrown) ->
                  Stages.complete(
                      answer,
                      value,
                      thrown == null
                          ? null
                          : Causes.suppressing(Causes.peel(thrown), failure(false))));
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
