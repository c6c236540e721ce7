package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.call.Failure;
import dev.fusebox.core.call.Recovery;
import dev.fusebox.core.guard.retry.SingleUseArguments;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.invoke.ExceptionFilter;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.invoke.Literal;
import dev.fusebox.core.invoke.MemberHandles;
import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.scope.Scope;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers for a call that failed or was refused: with the last good result, or a fallback. */
final class Fallbacks implements Recovery {
  private final ExceptionFilter filter;
  private final boolean answersAnyRefusal;

  /** Gives the result in place of a fallback method, if the setting has one. */
  private final @Nullable Supplier<@Nullable Object> literal;

  Fallbacks(Attributes guard, MemberRefs links) {
    String text = guard.get(FallbackKind.RETURN);
    literal = text.isEmpty() ? null : Literal.parse(text, links.returns(), links.resultType());
    filter = guard.filter();
    answersAnyRefusal = filter.isDefault() && guard.get(Attribute.IGNORE).isEmpty();
  }

  @Override
  public @Nullable Object answer(Invocation invocation, Failure call) throws Throwable {
    return answer(invocation, call, null, 0);
  }

  /** As {@link #answer(Invocation, Failure)}, trying a result that is no older than this first. */
  @Nullable Object answer(
      Invocation invocation, Failure call, LastGood.@Nullable Call lastGood, long maxAgeNanos)
      throws Throwable {
    MemberHandles handles;
    try {
      handles = invocation.handles();
    } catch (IllegalStateException unreachable) {
      invocation.method.warnOnce(String.valueOf(unreachable.getMessage()));
      throw call.exception(invocation, true);
    }
    if (lastGood == null
        && answersAnyRefusal
        && call.isOwnRefusal()
        && handles.hasBlindFallback()) {
      return fallBack(invocation, call, handles, 0, null);
    }
    Throwable failure = call.exception(invocation, false);
    boolean accepted = filter.accepts(failure);
    if (lastGood != null
        && !(accepted && !filter.isDefault())
        && !lastGood.failedInOutage(failure, call.wasInjected())) {
      // The answer was no. A later outage, or the breaker that this opens, must not undo that.
      lastGood.forget();
      lastGood = null;
    }
    if (!accepted || (call.bodyRan() && SingleUseArguments.isAmongArguments(invocation))) {
      throw call.exception(invocation, true);
    }
    LastGood.Result stale = lastGood == null ? null : lastGood.serve(maxAgeNanos, call.endedAt());
    if (stale != null) {
      call.answered(true);
      return stale.value();
    }
    if (literal != null) {
      call.answeredByValue();
      return literal.get();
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
      MemberHandles handles,
      int overload,
      @Nullable Throwable offered)
      throws Throwable {
    Object answer;
    try (Scope unused = SampledCall.enter(call.sampleFallback())) {
      answer = handles.fallBack(overload, invocation.self, invocation.args, offered);
    } catch (Throwable thrown) {
      throw thrown == offered
          ? thrown
          : Causes.suppressing(thrown, call.exception(invocation, false));
    }
    call.answered(false);
    return answer;
  }
}
