package dev.fusebox.core.call;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.invoke.Binding;
import dev.fusebox.core.time.Timer;

/** The last step before the body: a fault's delay, and then its error if it has one. */
final class InjectedFault extends Deferred {
  private final Injection injection;

  InjectedFault(Injection injection, Timer timer) {
    super(
        injection.delayNanos() == 0 ? null : injection.hold(timer),
        injection.delayNanos() == 0 ? 0 : FOREVER);
    this.injection = injection;
  }

  @Override
  public Decision resume(Call call) {
    if (!injection.replaces()) {
      return Permit.FREE;
    }
    Binding binding = call.invocation().binding();
    return new InjectedError(
        injection.error(binding.loader(), () -> binding.injected(injection.message())));
  }

  @Override
  public void cancel(Call call) {
    if (until != null) {
      until.cancel(false);
    }
  }
}
