package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.text.Durations;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.hook.Internals;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import io.github.resilience4j.circuitbreaker.internal.CircuitBreakerStateMachine;
import java.lang.invoke.VarHandle;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** A circuit breaker's state and settings. */
record BreakerView(CircuitBreaker guard, BreakerView.OpenTime openTime) implements GuardView {
  /** Reads how much longer a breaker stays open, which its API does not tell. */
  static final class OpenTime {
    private final VarHandle state;
    private final VarHandle clock;
    private final Class<?> openState;
    private final VarHandle until;

    OpenTime(Internals internals) throws ReflectiveOperationException {
      Class<?> breaker = CircuitBreakerStateMachine.class;
      state = internals.field(breaker, "stateReference");
      clock = internals.field(breaker, "clock");
      openState = Class.forName(breaker.getName() + "$OpenState", false, breaker.getClassLoader());
      until = internals.field(openState, "retryAfterWaitDuration");
    }

    long millisLeft(CircuitBreaker breaker) {
      Object current = ((AtomicReference<?>) state.get(breaker)).get();
      if (!openState.isInstance(current)) {
        return 0;
      }
      Duration left =
          Duration.between(((Clock) clock.get(breaker)).instant(), (Instant) until.get(current));
      return Math.max(0, TimeUnit.NANOSECONDS.toMillis(Durations.nanos(left)));
    }
  }

  /** A breaker that is disabled, or only keeps metrics, lets every call through. */
  static BreakerState stateOf(State state) {
    if (state == State.OPEN || state == State.FORCED_OPEN) {
      return BreakerState.OPEN;
    }
    return state == State.HALF_OPEN ? BreakerState.HALF_OPEN : BreakerState.CLOSED;
  }

  @Override
  public List<String> sections() {
    return List.of("circuitBreaker");
  }

  @Override
  public BreakerState breakerState(long now) {
    return stateOf(guard.getState());
  }

  @Override
  public BreakerStats breaker(long now) {
    State state = guard.getState();
    CircuitBreaker.Metrics window = guard.getMetrics();
    long calls = window.getNumberOfBufferedCalls();
    return new BreakerStats(
        stateOf(state),
        state != State.CLOSED && state != State.OPEN && state != State.HALF_OPEN,
        calls,
        minCalls(),
        ForeignSettings.percent(window.getNumberOfFailedCalls(), calls),
        ForeignSettings.percent(window.getNumberOfSlowCalls(), calls),
        openTime.millisLeft(guard));
  }

  private boolean countsCalls() {
    return guard.getCircuitBreakerConfig().getSlidingWindowType() == SlidingWindowType.COUNT_BASED;
  }

  /** A window of so many calls is judged once it is full, whatever minimum is set. */
  private int minCalls() {
    CircuitBreakerConfig config = guard.getCircuitBreakerConfig();
    int wanted = config.getMinimumNumberOfCalls();
    return countsCalls() ? Math.min(wanted, config.getSlidingWindowSize()) : wanted;
  }

  @Override
  public Map<String, String> foreignSettings() {
    CircuitBreakerConfig config = guard.getCircuitBreakerConfig();
    int window = config.getSlidingWindowSize();
    Duration openFor = Duration.ofMillis(config.getWaitIntervalFunctionInOpenState().apply(1));
    Duration next = Duration.ofMillis(config.getWaitIntervalFunctionInOpenState().apply(2));
    ForeignSettings settings =
        new ForeignSettings()
            .section("circuitBreaker")
            .put("failureRate", config.getFailureRateThreshold())
            .put("window", countsCalls() ? window : Duration.ofSeconds(window))
            .put("minCalls", minCalls())
            .put("slowCall", config.getSlowCallDurationThreshold())
            .put("slowRate", config.getSlowCallRateThreshold())
            .put("openFor", openFor)
            .put("probes", config.getPermittedNumberOfCallsInHalfOpenState())
            .put("autoHalfOpen", config.isAutomaticTransitionFromOpenToHalfOpenEnabled());
    if (!next.equals(openFor)) {
      settings.put("nextOpenFor", next);
    }
    if (!config.getMaxWaitDurationInHalfOpenState().isZero()) {
      settings.put("maxHalfOpenFor", config.getMaxWaitDurationInHalfOpenState());
    }
    if (guard.getState() == State.METRICS_ONLY) {
      settings.put("observeOnly", true);
    } else if (guard.getState() == State.DISABLED) {
      settings.put("enabled", false);
    }
    return settings.values();
  }
}
