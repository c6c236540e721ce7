package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.fallback.DependencyWatch;
import dev.fusebox.agent.scope.Deadline;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Drives a call on its caller's thread, where the woven method runs the body itself. */
final class BlockingCall extends Call {
  private @Nullable TimeLimit timeLimit;
  private @Nullable DependencyWatch watch;

  /** Whether the body has been left, and the clock read, for the attempt at hand. */
  private boolean leftBody;

  BlockingCall(Site site, Chain chain, long start) {
    super(site, chain, start);
  }

  BlockingCall start(@Nullable Progress progress) {
    continueFrom(progress);
    proceed();
    return this;
  }

  /** Goes on until the woven method must run its body, or the call is done. */
  private void proceed() {
    while (advance() && stage == BODY) {
      sent();
      if (chain.bulkhead != null && chain.bulkhead.pooled && chain.bulkhead.mayChangeThreads()) {
        runInPool();
        continue;
      }
      leftBody = false;
      watch = lastGood == null ? null : lastGood.watchAttempt();
      if (chain.timeoutNanos > 0) {
        timeLimit = new TimeLimit(site.timer, now + timeLeft());
      }
      break;
    }
    skips = stage != BODY;
  }

  /** Ends a call whose body returned, if that needs neither the arguments nor the result. */
  @Override
  protected boolean returned(long start) {
    if (chain.readsResult) {
      return false;
    }
    leaveBody();
    if (timeLeft() <= 0) {
      return false;
    }
    judge(null, null);
    return true;
  }

  /** Judges the attempt that the woven method ran, if it ran one, and prepares any next one. */
  @Override
  protected @Nullable Object answer(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown)
      throws Throwable {
    leaveBody();
    if (invocation == null) {
      invocation = new Invocation(site, chain, caller, self, args);
    }
    if (stage == BODY) {
      TimeLimit limit = timeLimit;
      if (limit != null && timeLeft() <= 0) {
        overrunMayRepeat = () -> limit.tryRepeat(thrown == null);
        limit.discard(returned, caller.lookupClass(), self);
      }
      judge(returned, thrown);
      proceed();
    }
    if (stage == BODY) {
      return this;
    }
    Failure failed = failure();
    return failed == null ? value() : failed.answer(invocation());
  }

  private void leaveBody() {
    if (stage != BODY || leftBody) {
      return;
    }
    leftBody = true;
    if (timeLimit != null) {
      timeLimit.end();
    }
    if (watch != null) {
      watch.close();
    }
    releaseSlot();
    now = site.timer.nanoTime();
  }

  /** Waits for the body on another thread, and walks away from it at the deadline. */
  private void runInPool() {
    CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
    DetachedBody body =
        new DetachedBody(this, null) {
          @Override
          @Nullable Object body() throws Throwable {
            return invocation().runBody();
          }

          @Override
          void goOn() {
            done.complete(null);
          }
        };
    body.start(invocation().context());
    var unused = pause(done, timeLeft() + body.graceNanos);
    now = site.timer.nanoTime();
    if (timeLeft() <= 0 || !body.hasResult()) {
      overrunMayRepeat = body.abandon(invocation());
    }
    if (body.hasResult()) {
      judge(body.value, body.failure);
    } else {
      body.cancel();
      judge(null, isAbandoned() ? new CancellationException("the caller was interrupted") : null);
    }
  }

  @Override
  boolean pause(@Nullable CompletableFuture<?> wake, long nanos) {
    try {
      site.timer.await(wake == null ? new CompletableFuture<>() : wake, nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return true;
  }

  @Override
  boolean isAbandoned() {
    return Thread.currentThread().isInterrupted();
  }

  @Override
  @Nullable Deadline enclosingDeadline() {
    return Deadline.current();
  }

  @Override
  boolean mayBlock() {
    return true;
  }
}
