package dev.fusebox.agent.guard;

import dev.fusebox.agent.guard.breaker.BreakerKind;
import dev.fusebox.agent.guard.bulkhead.BulkheadKind;
import dev.fusebox.agent.guard.fallback.FallbackKind;
import dev.fusebox.agent.guard.limiter.LimiterKind;
import dev.fusebox.agent.guard.observed.ObservedKind;
import dev.fusebox.agent.guard.priority.PriorityKind;
import dev.fusebox.agent.guard.retry.RetryKind;
import dev.fusebox.agent.guard.switchable.SwitchableKind;
import dev.fusebox.agent.guard.timeout.TimeoutKind;
import dev.fusebox.agent.kind.GuardKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every kind of guard, in the order in which a call meets them. */
public final class GuardKinds {
  /** Outermost first. Injected faults and then the body come after the last. */
  public static final List<GuardKind> ALL =
      List.of(
          ObservedKind.KIND,
          FallbackKind.KIND,
          SwitchableKind.KIND,
          PriorityKind.KIND,
          RetryKind.KIND,
          BreakerKind.KIND,
          LimiterKind.KIND,
          TimeoutKind.KIND,
          BulkheadKind.KIND);

  private GuardKinds() {}

  /** The kind of the annotation with this simple name, if there is one. */
  public static @Nullable GuardKind ofAnnotation(String simpleName) {
    for (GuardKind kind : ALL) {
      if (kind.annotation().equals("@" + simpleName)) {
        return kind;
      }
    }
    return null;
  }
}
