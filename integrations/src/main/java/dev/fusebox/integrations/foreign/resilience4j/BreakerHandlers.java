package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.integrations.foreign.ForeignGuard;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.foreign.ForeignTarget.Role;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.StateTransition;
import io.github.resilience4j.circuitbreaker.internal.CircuitBreakerStateMachine;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Counts a breaker's verdicts as it gives them, so that its predicates are never run twice. */
public final class BreakerHandlers implements Handlers {
  private final Guards<CircuitBreakerStateMachine> breakers;
  private final BreakerView.OpenTime openTime;

  public BreakerHandlers(ForeignTargets targets, Internals internals)
      throws ReflectiveOperationException {
    BreakerView.OpenTime open = new BreakerView.OpenTime(internals);
    openTime = open;
    breakers =
        new Guards<>(
            targets,
            Role.BREAKER,
            CircuitBreakerStateMachine.class,
            CircuitBreaker::getName,
            breaker -> new BreakerView(breaker, open));
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "permit" -> breakers::permit;
      case "success" -> this::succeeded;
      case "error" -> (self, args) -> threw(self, args, false);
      case "ignored" -> (self, args) -> threw(self, args, true);
      case "transition" ->
          (self, args) -> changed((CircuitBreaker) self, (StateTransition) args[0]);
      default -> breakers::decorated;
    };
  }

  private @Nullable Exit succeeded(Object breaker, Object[] args) {
    breakers.use(breaker).target().meter().record(Outcome.OK, nanos(args, 0));
    return null;
  }

  private @Nullable Exit threw(Object breaker, Object[] args, boolean ignored) {
    ForeignGuard guard = breakers.use(breaker);
    // The exception is null for a CompletionException without a cause.
    Throwable thrown = args[3] instanceof Throwable given ? given : null;
    if (thrown == null || !guard.isRefusal(thrown)) {
      Outcome failure = thrown == null ? Outcome.FAILED : ForeignGuard.outcomeOf(thrown);
      guard.target().meter().record(ignored ? Outcome.IGNORED : failure, nanos(args, 1));
    }
    return null;
  }

  private static long nanos(Object[] args, int at) {
    return ((TimeUnit) args[at + 1]).toNanos((long) args[at]);
  }

  private @Nullable Exit changed(CircuitBreaker breaker, StateTransition transition) {
    State to = transition.getToState();
    if (to != transition.getFromState()) {
      String reason = "Resilience4j moved it from " + transition.getFromState() + " to " + to;
      BreakerStats window = new BreakerView(breaker, openTime).breaker(0);
      if (to == State.OPEN && window.calls() > 0) {
        reason += "; " + ForeignSettings.describe(window);
      }
      breakers.show(breaker).target().breakerChanged(BreakerView.stateOf(to), reason);
    }
    return null;
  }
}
