package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.control.TargetKind;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignGuard;
import dev.fusebox.integrations.foreign.ForeignTarget;
import dev.fusebox.integrations.foreign.ForeignTarget.Role;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.Exit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the targets of one type of guard, and has the handlers that all types share. */
final class Guards<G> {
  private final ForeignTargets targets;
  private final Role role;
  private final Class<G> type;
  private final Function<G, String> name;
  private final ForeignGuard.Reader reader;

  Guards(
      ForeignTargets targets,
      Role role,
      Class<G> type,
      Function<G, String> name,
      Function<G, GuardView> view) {
    this.targets = targets;
    this.role = role;
    this.type = type;
    this.name = name;
    this.reader = guard -> view.apply(type.cast(guard));
  }

  ForeignTarget targetOf(Object guard) {
    return targets.target(TargetKind.RESILIENCE4J, name.apply(type.cast(guard)));
  }

  /** Lists a guard, though no call may be passing it. */
  ForeignGuard show(Object guard) {
    return targetOf(guard).guard(role).show(guard, reader);
  }

  /** Lists a guard that a call is passing. */
  ForeignGuard use(Object guard) {
    return targetOf(guard).guard(role).use(guard, reader);
  }

  /** For a guard's method that asks for a permit. */
  Exit permit(Object guard, Object[] args) {
    return use(guard).countingPermit();
  }

  /** For the factory of the exception that tells of a guard's refusal. */
  Exit refusal(Object guard) {
    ForeignTarget target = targetOf(guard);
    return (returned, thrown) -> {
      if (returned instanceof Throwable refusal) {
        target.refusesWith(refusal);
      }
      return null;
    };
  }

  /** For a decorated function, which has captured its guard. */
  @Nullable Exit decorated(Object self, Object[] args) {
    Object guard = self;
    for (int i = 0; i < args.length && !type.isInstance(guard); i++) {
      guard = args[i];
    }
    Scope sampled = type.isInstance(guard) ? SampledCall.enter(use(guard).target().sample()) : null;
    return sampled == null ? null : Exit.closing(sampled);
  }
}
