package dev.fusebox.agent.guard.pipeline;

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

  void remember(Call call, @Nullable Object result) {
    if (lastGoodNanos > 0) {
      call.invocation().binding().lastGood.put(question(call), result, call.now);
    }
  }

  @Nullable Object answer(Call call) throws Throwable {
    Invocation invocation = call.invocation();
    Handles handles;
    try {
      handles = invocation.handles();
    } catch (IllegalStateException unreachable) {
      call.site.warnOnce(String.valueOf(unreachable.getMessage()));
      throw call.failure(true);
    }
    if (answersAnyRefusal && call.wasRefusedHere() && handles.hasBlindFallback()) {
      return fallBack(call, handles, 0, null);
    }
    Throwable failure = call.failure(false);
    if (!filter.accepts(failure)) {
      throw call.failure(true);
    }
    if (lastGoodNanos > 0 && mayServeStale(call, failure)) {
      LastGood.Result stale =
          invocation.binding().lastGood.get(question(call), lastGoodNanos, call.now);
      if (stale != null) {
        degraded(call, true, RequestScope.current());
        return stale.value();
      }
    }
    Throwable offered = handles.fallbackFor(failure) >= 0 ? failure : Causes.peel(failure);
    int overload = handles.fallbackFor(offered);
    if (overload < 0) {
      throw call.failure(true);
    }
    return fallBack(call, handles, overload, offered);
  }

  private static @Nullable Object fallBack(
      Call call, Handles handles, int overload, @Nullable Throwable offered) throws Throwable {
    Invocation invocation = call.invocation();
    FallbackScope scope = new FallbackScope(call.site.target.name());
    Object answer;
    try (scope) {
      scope.open();
      answer = handles.fallBack(overload, invocation.self, invocation.args, offered);
    } catch (Throwable thrown) {
      throw thrown == offered ? thrown : Causes.suppressing(thrown, call.failure(false));
    }
    call.fellBack = true;
    degraded(call, false, scope.outer() == null ? null : RequestScope.current());
    return answer;
  }

  private boolean mayServeStale(Call call, Throwable failure) {
    return !filter.isDefault()
        || ((call.injected || Causes.isOutage(failure)) && !Causes.isDenial(failure));
  }

  private static LastGood.Question question(Call call) {
    return new LastGood.Question(call.invocation(), call.keys);
  }

  private static void degraded(Call call, boolean stale, @Nullable RequestScope request) {
    call.site.meter.fallback(call.site.timer.nanoTime() - call.now, stale);
    if (request != null) {
      request.markDegraded();
    }
  }
}
