package dev.fusebox.core.guard.retry;

import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.invoke.ExceptionFilter;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.Attributes;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Retries a failed call for as long as attempts and retry budget remain. It never refuses a call.
 */
final class RetryGuard extends Guard {
  private final RetryBudget budget;
  private final ExhaustedRetries givenUp;
  private final ExceptionFilter filter;
  private final long attempts;
  private final long backoffNanos;
  private final long maxBackoffNanos;
  private final Permit permit = new Retrying();

  RetryGuard(Attributes guard, RetryBudget budget, ExhaustedRetries givenUp) {
    this.budget = budget;
    this.givenUp = givenUp;
    this.filter = guard.filter();
    this.attempts = guard.get(RetryKind.ATTEMPTS);
    this.backoffNanos = guard.get(RetryKind.BACKOFF);
    this.maxBackoffNanos = guard.get(RetryKind.MAX_BACKOFF);
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    return permit;
  }

  /** Only calls that reach the body earn budget, so a flood of refusals buys no retries. */
  private final class Retrying extends Permit {
    Retrying() {
      super(true);
    }

    @Override
    public boolean mayRetry(Call call) {
      return call.attempts() < attempts;
    }

    @Override
    public void succeeded(long now) {
      budget.called(now);
    }

    @Override
    public void exit(Call call) {
      if (call.hasBegunWork() && call.attempts() == 1) {
        budget.called(call.now());
      }
      Throwable thrown = call.failure();
      if (thrown == null || !call.failedByItself() || !filter.accepts(thrown)) {
        return;
      }
      if (call.bodyRan() && SingleUseArguments.isAmongArguments(call.invocation())) {
        return;
      }
      String method = call.invocation().method.name();
      if (!mayRetry(call)
          || givenUp.isMarked(thrown, method, call.workStart())
          || !call.tryRepeat()
          || !budget.tryRetry(call.now())) {
        givenUp.mark(thrown, method, call.now());
      } else {
        call.retryAfter(
            Backoff.nanos(
                backoffNanos, maxBackoffNanos, call.attempts(), ThreadLocalRandom.current()));
      }
    }
  }
}
