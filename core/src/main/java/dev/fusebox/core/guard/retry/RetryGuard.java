package dev.fusebox.core.guard.retry;

import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.call.RetryAfter;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.invoke.ExceptionFilter;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.request.RetryAfterWatch;
import dev.fusebox.core.scope.Activity.Resource;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.LateResult;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.time.Timer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Retries a failed call for as long as attempts, time and retry budget remain. It never refuses a
 * call.
 *
 * <p>A method's attempts are watched for a {@code Retry-After}, which takes some state for each
 * call. That stops once a run of them has neither failed nor made an HTTP request. A blocking
 * attempt then still finds the {@code Retry-After} of its own thread.
 */
final class RetryGuard extends Guard {
  private static final int CALLS_TO_WATCH = 100;

  private final RetryBudget budget;
  private final ExhaustedRetries givenUp;
  private final ExceptionFilter filter;
  private final Pacing pacing;
  private final long attempts;
  private final String failWhen;
  private final boolean watchesHttp;
  private final boolean judgesResults;
  private final Permit permit = new Retrying(true);

  private final Deferred ownPermit =
      new Deferred() {
        @Override
        public Decision resume(Call call) {
          return new Watching(call.timer());
        }

        @Override
        public boolean isShared() {
          return true;
        }
      };

  /** How many more attempts are watched. A race only watches a few more or less. */
  private int callsToWatch;

  private volatile boolean usesHttp;

  /** A method's guard must watch for a {@code Retry-After}; a dependency's is told of it. */
  RetryGuard(Attributes guard, RetryBudget budget, ExhaustedRetries givenUp, boolean onMethod) {
    this.budget = budget;
    this.givenUp = givenUp;
    this.filter = guard.filter();
    this.pacing = new Pacing(guard);
    this.attempts = guard.get(RetryKind.ATTEMPTS);
    this.failWhen = guard.get(Attribute.FAIL_WHEN);
    this.watchesHttp = onMethod && pacing.honoursHeader();
    this.judgesResults = !failWhen.isEmpty();
    this.callsToWatch = watchesHttp ? CALLS_TO_WATCH : 0;
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    return judgesResults || isWatching() ? ownPermit : permit;
  }

  private boolean isWatching() {
    return callsToWatch > 0 || usesHttp;
  }

  /** Whether an attempt's work calls for another. A result that does is counted as failed. */
  private boolean hasFailed(Call call) {
    Throwable thrown = call.failure();
    if (thrown == null) {
      boolean failed = call.hasVerdict() && failWhen(call, false);
      if (failed) {
        call.countAsFailed();
      }
      return failed || (call.hasVerdict() && call.value() instanceof RetryAfter);
    }
    boolean counts = filter.accepts(thrown);
    return call.failedByItself()
        && (counts || Causes.peel(thrown) instanceof Exception)
        && !filter.ignores(thrown)
        && failWhen(call, counts);
  }

  private boolean failWhen(Call call, boolean otherwise) {
    Boolean said = call.invocation().ask(failWhen, Boolean.class, call.value(), call.failure());
    return said == null ? otherwise : said;
  }

  /** Only calls that reach the body earn budget, so a flood of refusals buys no retries. */
  private class Retrying extends Permit {
    Retrying(boolean shared) {
      super(shared);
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
      if (!hasFailed(call)
          || (call.bodyRan() && SingleUseArguments.isAmongArguments(call.invocation()))) {
        return;
      }
      if (watchesHttp) {
        callsToWatch = CALLS_TO_WATCH;
      }
      Throwable thrown = call.failure();
      String method = call.invocation().method.name();
      long pause =
          mayRetry(call) && (thrown == null || !givenUp.isMarked(thrown, method, call.workStart()))
              ? pacing.pauseNanos(call, headerNanos(call))
              : Pacing.TOO_LONG;
      if (pause != Pacing.TOO_LONG && call.tryRepeat() && budget.tryRetry(call.now())) {
        call.retryAfter(pause, pacing.withinNanos);
      } else if (thrown != null) {
        givenUp.mark(thrown, method, call.now());
      }
    }

    /** What is left of the {@code Retry-After} that the attempt received; 0 if there was none. */
    long headerNanos(Call call) {
      if ((call.failure() == null ? call.value() : call.failure()) instanceof RetryAfter header) {
        return header.nanos();
      }
      return watchesHttp && call.mayBlock()
          ? RetryAfterWatch.waitOfThread(call.workStart(), call.now())
          : 0;
    }
  }

  /** The permit of one call, which knows what each attempt's body received and opened. */
  private final class Watching extends Retrying {
    private final Timer timer;
    private long begunAt;
    private @Nullable RetryAfterWatch watch;

    /** Never expires. Hooks tell a deadline what its body opens, such as a response. */
    private @Nullable Deadline opened;

    Watching(Timer timer) {
      super(false);
      this.timer = timer;
    }

    @Override
    public void workBegins(Call call) {
      closeEarlierResult(call);
      begunAt = call.now();
      watch = isWatching() ? new RetryAfterWatch() : null;
    }

    /**
     * Comes once it is sure that the caller will not get that result. Nobody else could close it.
     */
    private void closeEarlierResult(Call call) {
      Object earlier = call.value();
      List<Resource> openings =
          earlier == null || opened == null ? List.of() : opened.activity().openings(earlier);
      if (!openings.isEmpty()) {
        LateResult.close(openings, call.invocation().owner(), call.invocation().self);
      }
      opened = null;
    }

    @Override
    public @Nullable Scope openScope() {
      RetryAfterWatch watching = watch;
      Scope outer = watching == null ? null : watching.open();
      if (!judgesResults) {
        return outer;
      }
      Deadline never = new Deadline(timer, begunAt + Deferred.FOREVER);
      never.open();
      opened = never;
      return outer != null ? outer : never;
    }

    @Override
    public void exit(Call call) {
      if (!call.hasBegunWork() && call.failure() != null) {
        closeEarlierResult(call);
      }
      if (watch != null) {
        watch.end();
        if (!usesHttp && watch.sawHttp()) {
          usesHttp = true;
        } else if (callsToWatch > 0) {
          callsToWatch--;
        }
      }
      super.exit(call);
    }

    @Override
    long headerNanos(Call call) {
      return watch == null ? super.headerNanos(call) : watch.waitNanos(call.now());
    }
  }
}
