package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.scope.FallbackScope;
import dev.fusebox.agent.scope.RequestScope;
import dev.fusebox.agent.settings.GuardSettings;
import org.jspecify.annotations.Nullable;

/** Answers for a call that failed or was refused: with the last good result, or a fallback. */
final class Recovery {
  final ExceptionFilter filter;
  final long lastGoodNanos;
  private final boolean answersAnyRefusal;

  Recovery(GuardSettings settings) {
    filter = new ExceptionFilter(settings);
    lastGoodNanos = settings.nanos("lastGood");
    answersAnyRefusal =
        lastGoodNanos == 0 && filter.isDefault() && settings.classes("ignore").isEmpty();
  }

  void remember(Invocation invocation, @Nullable Object result, long now) {
    if (lastGoodNanos > 0) {
      invocation.binding().lastGood.put(new LastGood.Question(invocation), result, now);
    }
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
    if (!filter.accepts(failure)) {
      throw call.exception(invocation, true);
    }
    if (lastGoodNanos > 0 && mayServeStale(call, failure)) {
      LastGood.Result stale =
          invocation
              .binding()
              .lastGood
              .get(new LastGood.Question(invocation), lastGoodNanos, call.endedAt);
      if (stale != null) {
        degraded(invocation.site, call, true, RequestScope.current());
        return stale.value();
      }
    }
    Throwable offered = handles.fallbackFor(failure) >= 0 ? failure : Causes.peel(failure);
    int overload = handles.fallbackFor(offered);
    if (overload < 0) {
      throw call.exception(invocation, true);
    }
    return fallBack(invocation, call, handles, overload, offered);
  }

  private static @Nullable Object fallBack(
      Invocation invocation,
      Failure call,
      Handles handles,
      int overload,
      @Nullable Throwable offered)
      throws Throwable {
    FallbackScope scope = new FallbackScope(invocation.site.target.name());
    Object answer;
    try (scope) {
      scope.open();
      answer = handles.fallBack(overload, invocation.self, invocation.args, offered);
    } catch (Throwable thrown) {
      throw thrown == offered
          ? thrown
          : Causes.suppressing(thrown, call.exception(invocation, false));
    }
    call.fellBack = true;
    degraded(invocation.site, call, false, scope.outer() == null ? null : RequestScope.current());
    return answer;
  }

  private boolean mayServeStale(Failure call, Throwable failure) {
    return !filter.isDefault()
        || ((call.injected || Causes.isOutage(failure)) && !Causes.isDenial(failure));
  }

  private static void degraded(
      Site site, Failure call, boolean stale, @Nullable RequestScope request) {
    site.meter.fallback(site.timer.nanoTime() - call.endedAt, stale);
    if (request != null) {
      request.markDegraded();
    }
  }
}
