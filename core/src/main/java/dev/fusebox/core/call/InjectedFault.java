package dev.fusebox.core.call;

import static java.util.Objects.requireNonNull;

import dev.fusebox.control.FaultKind;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.invoke.Binding;

/** The last step before the body: a fault's delay, and then its error or result if it has one. */
final class InjectedFault extends Deferred {
  private final Injection injection;
  private final Chain chain;

  InjectedFault(Injection injection, Chain chain) {
    super(
        injection.delayNanos() == 0 ? null : injection.hold(chain.timer),
        injection.delayNanos() == 0 ? 0 : FOREVER);
    this.injection = injection;
    this.chain = chain;
  }

  @Override
  public Decision resume(Call call) {
    if (!injection.replaces()) {
      return Permit.FREE;
    }
    if (injection.kind() instanceof FaultKind.Return value) {
      return new InjectedAnswer(
          requireNonNull(chain.target.resultType()).parse(value.literal()).get(), null);
    }
    Binding binding = call.invocation().binding();
    return new InjectedAnswer(
        null, injection.error(binding.loader(), () -> binding.injected(injection.message())));
  }

  @Override
  public void cancel(Call call) {
    if (until != null) {
      until.cancel(false);
    }
  }
}
