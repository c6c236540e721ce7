package dev.fusebox.core.guard;

import dev.fusebox.control.GuardDescription;
import dev.fusebox.core.guard.breaker.BreakerKind;
import dev.fusebox.core.guard.bulkhead.BulkheadKind;
import dev.fusebox.core.guard.fallback.FallbackKind;
import dev.fusebox.core.guard.limiter.LimiterKind;
import dev.fusebox.core.guard.observed.ObservedKind;
import dev.fusebox.core.guard.priority.PriorityKind;
import dev.fusebox.core.guard.retry.RetryKind;
import dev.fusebox.core.guard.switchable.SwitchableKind;
import dev.fusebox.core.guard.timeout.TimeoutKind;
import dev.fusebox.core.kind.GuardKind;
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

  /** Every kind, as the page and the API show it. */
  public static List<GuardDescription> describe() {
    return ALL.stream().map(GuardKind::describe).toList();
  }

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
