package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.fallback.LastGood;
import dev.fusebox.agent.scope.FallbackScope;
import dev.fusebox.agent.scope.RequestScope;
import dev.fusebox.agent.settings.GuardSettings;
import org.jspecify.annotations.Nullable;

/** Answers for a call that failed or was refused: with the last good result, or a fallback. */
final class Recovery {
  /** Too short a time for any call of a dependency. */
  private static final long INSTANT_NANOS = 5_000;

  private static final int TRUSTED_AFTER = 500;

  final ExceptionFilter filter;
  final long lastGoodNanos;
  private final boolean answersAnyRefusal;

  /**
   * Instant answers in a row; racy. After enough of them the fallback is known to call nothing, and
   * runs without the scope that would note its dependencies, until it is next slow.
   */
  private int instantAnswers;

  Recovery(GuardSettings settings) {
    filter = new ExceptionFilter(settings);
    lastGoodNanos = settings.nanos("lastGood");
    answersAnyRefusal =
        lastGoodNanos == 0 && filter.isDefault() && settings.classes("ignore").isEmpty();
  }

  /** Notes a call's arguments before its body runs, if the method keeps its last good results. */
  LastGood.@Nullable Call begin(Invocation invocation, @Nullable Object @Nullable [] keys) {
    return lastGoodNanos == 0
        ? null
        : invocation.binding().lastGood.begin(invocation.self, invocation.args, keys);
  }

  @Nullable Object answer(Invocation invocation, Failure call) throws Throwable {
    Handles handles;
    try {
      handles = invocation.handles();
    } catch (IllegalStateException unreachable) {
      invocation.site.warnOnce(String.valueOf(unreachable.getMessage()));
      throw call.exception(invocation, true);
    }
    if (answersAnyRefusal && call.hasNoExceptionYet() && handles.hasBlindFallback()) {
      return fallBack(invocation, call, handles, 0, null);
    }
    Throwable failure = call.exception(invocation, false);
    boolean accepted = filter.accepts(failure);
    LastGood.Call lastGood = call.lastGood;
    if (lastGood != null
        && !(accepted && !filter.isDefault())
        && !lastGood.failedInOutage(failure, call.injected)) {
      // The answer was no. A later outage, or the breaker that this opens, must not undo that.
      lastGood.forget();
      lastGood = null;
    }
    if (!accepted || (call.bodyRan && invocation.hasSingleUseArgument())) {
      throw call.exception(invocation, true);
    }
    LastGood.Result stale = lastGood == null ? null : lastGood.serve(lastGoodNanos, call.endedAt);
    if (stale != null) {
      degraded(invocation.site, call, true);
      return stale.value();
    }
    Throwable offered = handles.fallbackFor(failure) >= 0 ? failure : Causes.peel(failure);
    int overload = handles.fallbackFor(offered);
    if (overload < 0) {
      throw call.exception(invocation, true);
    }
    return fallBack(invocation, call, handles, overload, offered);
  }

  private @Nullable Object fallBack(
      Invocation invocation,
      Failure call,
      Handles handles,
      int overload,
      @Nullable Throwable offered)
      throws Throwable {
    FallbackScope scope =
        instantAnswers < TRUSTED_AFTER ? new FallbackScope(invocation.site.target.name()) : null;
    Object answer;
    try (scope) {
      if (scope != null) {
        scope.open();
      }
      answer = handles.fallBack(overload, invocation.self, invocation.args, offered);
    } catch (Throwable thrown) {
      throw thrown == offered
          ? thrown
          : Causes.suppressing(thrown, call.exception(invocation, false));
    }
    call.fellBack = true;
    if (degraded(invocation.site, call, false) > INSTANT_NANOS) {
      instantAnswers = 0;
    } else if (scope != null) {
      instantAnswers++;
    }
    return answer;
  }

  /** Counts and marks an answer, and returns how long it took. */
  private static long degraded(Site site, Failure call, boolean stale) {
    long nanos = site.timer.nanoTime() - call.endedAt;
    site.meter.fallback(nanos, stale);
    RequestScope request = RequestScope.current();
    if (request != null) {
      request.markDegraded();
    }
    return nanos;
  }
}
