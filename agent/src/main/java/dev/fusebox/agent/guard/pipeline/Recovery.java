package dev.fusebox.agent.guard.pipeline;

import dev.fusebox.agent.scope.FallbackScope;
import dev.fusebox.agent.scope.RequestScope;
import dev.fusebox.agent.settings.GuardSettings;
import org.jspecify.annotations.Nullable;

/** Answers for a call that failed or was refused: with the last good result, or a fallback. */
final class Recovery {
  final ExceptionFilter filter;
  final long lastGoodNanos;

  Recovery(GuardSettings settings) {
    filter = new ExceptionFilter(settings);
    lastGoodNanos = settings.nanos("lastGood");
  }

  void remember(Call call, @Nullable Object result) {
    if (lastGoodNanos > 0) {
      call.invocation().binding().lastGood.put(question(call), result, call.now);
    }
  }

  @Nullable Object answer(Call call) throws Throwable {
    Throwable failure = call.failure(false);
    if (!filter.accepts(failure)) {
      throw call.failure(true);
    }
    Invocation invocation = call.invocation();
    if (lastGoodNanos > 0 && mayServeStale(call, failure)) {
      LastGood.Result stale =
          invocation.binding().lastGood.get(question(call), lastGoodNanos, call.now);
      if (stale != null) {
        degraded(call, true);
        return stale.value();
      }
    }
    Handles handles;
    try {
      handles = invocation.handles();
    } catch (IllegalStateException unreachable) {
      call.site.warnOnce(String.valueOf(unreachable.getMessage()));
      throw call.failure(true);
    }
    Throwable offered = handles.fallbackFor(failure) >= 0 ? failure : Causes.peel(failure);
    int overload = handles.fallbackFor(offered);
    if (overload < 0) {
      throw call.failure(true);
    }
    Object answer;
    try (FallbackScope scope = new FallbackScope(call.site.target.name())) {
      scope.open();
      answer = handles.fallBack(overload, invocation.self, invocation.args, offered);
    } catch (Throwable thrown) {
      throw thrown == offered ? thrown : Causes.suppressing(thrown, failure);
    }
    call.fellBack = true;
    degraded(call, false);
    return answer;
  }

  private boolean mayServeStale(Call call, Throwable failure) {
    return !filter.isDefault()
        || ((call.injected || Causes.isOutage(failure)) && !Causes.isDenial(failure));
  }

  private static LastGood.Question question(Call call) {
    return new LastGood.Question(call.invocation(), call.keys);
  }

  private static void degraded(Call call, boolean stale) {
    call.site.meter.fallback(call.site.timer.nanoTime() - call.now, stale);
    RequestScope request = RequestScope.current();
    if (request != null) {
      request.markDegraded();
    }
  }
}
