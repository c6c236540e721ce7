package dev.fusebox.core.site;

import dev.fusebox.core.bridge.Ticket;
import dev.fusebox.core.call.Admission;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.call.Driver;
import dev.fusebox.core.call.Failure;
import dev.fusebox.core.call.Waits;
import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.Scope;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Drives a call on its caller's thread, which sleeps through each wait and runs the body itself.
 */
final class BlockingCall extends Ticket implements Driver {
  private final Site site;
  private final Call call;
  private @Nullable Scope guardScopes;
  private @Nullable TimeLimit timeLimit;

  BlockingCall(Site site, Chain chain, Admission admission, Invocation invocation, long start) {
    super(false);
    this.site = site;
    this.call = new Call(chain, admission, invocation, this, start);
  }

  /**
   * Goes on with a call that was admitted at once, and whose body has thrown or was late.
   *
   * @param ended the body's time limit, if it had one
   */
  @Nullable Object takeOver(
      @Nullable TimeLimit ended, @Nullable Object returned, @Nullable Throwable thrown)
      throws Throwable {
    call.bodyStarted();
    return bodyEnded(ended, returned, thrown);
  }

  /** Returns or throws what the caller gets, or returns this ticket to have the body run. */
  @Nullable Object drive() throws Throwable {
    for (Call.Next next = call.advance(); next != Call.Next.DONE; next = call.advance()) {
      if (next == Call.Next.WAIT) {
        Waits.sleep(call);
        call.waited();
      } else if (call.isIsolated()) {
        runInPool();
      } else {
        guardScopes = call.admission().openScopes();
        if (call.hasDeadline()) {
          timeLimit = new TimeLimit(call.timer(), call.now() + call.timeLeft());
        }
        return this;
      }
    }
    Failure failure = call.toFailure();
    return failure == null ? call.value() : failure.answer(call.invocation());
  }

  @Override
  protected boolean returned(long start) {
    return false;
  }

  @Override
  protected @Nullable Object answer(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown)
      throws Throwable {
    TimeLimit limit = timeLimit;
    timeLimit = null;
    if (limit != null) {
      limit.end();
    }
    if (guardScopes != null) {
      guardScopes.close();
      guardScopes = null;
    }
    return bodyEnded(limit, returned, thrown);
  }

  private @Nullable Object bodyEnded(
      @Nullable TimeLimit limit, @Nullable Object returned, @Nullable Throwable thrown)
      throws Throwable {
    call.readClock();
    if (limit != null && call.timeLeft() <= 0) {
      call.repeatOnlyIf(() -> limit.tryRepeat(thrown == null));
      limit.discard(returned, call.invocation().owner(), call.invocation().self);
    }
    call.bodyEnded(returned, thrown);
    return drive();
  }

  /** Waits for the body on another thread, and walks away from it at the deadline. */
  private void runInPool() {
    CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
    DetachedBody body =
        new DetachedBody(site, call, null) {
          @Override
          @Nullable Object body() throws Throwable {
            return call.invocation().runBody();
          }

          @Override
          void goOn() {
            done.complete(null);
          }
        };
    body.start(CallerContext.capture(call.invocation().owner()));
    Waits.sleep(call.timer(), done, call.timeLeft() + body.graceNanos);
    call.readClock();
    if (call.timeLeft() <= 0 || !body.hasResult()) {
      call.repeatOnlyIf(body.abandon(call.invocation()));
    }
    if (body.hasResult()) {
      call.bodyEnded(body.value, body.failure);
    } else {
      body.cancel();
      call.bodyEnded(
          null, isAbandoned() ? new CancellationException("the caller was interrupted") : null);
    }
  }

  @Override
  public boolean isAbandoned() {
    return Thread.currentThread().isInterrupted();
  }

  @Override
  public @Nullable Deadline enclosingDeadline() {
    return Deadline.current();
  }

  @Override
  public boolean mayBlock() {
    return true;
  }
}
