package dev.fusebox.core.guard.breaker;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.invoke.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * A breaker as a tester meets it. The shared breaker decides while it would refuse anybody, or is
 * held in its state, and otherwise the tester's own does. The shared one never hears how a tester's
 * call went, and never gives it a probe, which an injected delay could keep.
 */
final class TesterBreakerGuard extends Guard {
  private final BreakerGuard shared;
  final BreakerGuard own;

  TesterBreakerGuard(BreakerGuard shared, BreakerGuard own) {
    this.shared = shared;
    this.own = own;
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    Breaker everybodys = shared.peek(invocation);
    if (everybodys.wouldRefuse(now)) {
      return shared.refuse(everybodys, now);
    }
    return everybodys.forced() ? Permit.FREE : own.enter(invocation, now);
  }

  @Override
  public boolean readsArguments() {
    return own.readsArguments();
  }

  private Guard deciding(@Nullable Invocation invocation, long now) {
    Breaker everybodys = shared.peek(invocation);
    return everybodys.wouldRefuse(now) || everybodys.forced() ? shared : own;
  }

  @Override
  public boolean followsAdmittedWork() {
    return true;
  }

  @Override
  public boolean refuses(@Nullable Invocation invocation, long now) {
    return deciding(invocation, now).refuses(invocation, now);
  }

  @Override
  public @Nullable BreakerState breakerState(long now) {
    return deciding(null, now).breakerState(now);
  }

  @Override
  public @Nullable BreakerStats breaker(long now) {
    return deciding(null, now).breaker(now);
  }
}
