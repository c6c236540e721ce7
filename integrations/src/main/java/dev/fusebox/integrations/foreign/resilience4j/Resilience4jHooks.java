package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.ArrayList;
import java.util.List;

/** Where Resilience4j is hooked. Each kind of guard has a jar, and so a set, of its own. */
public final class Resilience4jHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.foreign.resilience4j.";
  private static final String ROOT = "io.github.resilience4j.";

  /** The types of function that can be decorated, as their names appear in a descriptor. */
  private static final List<String> FUNCTIONS =
      List.of("Supplier", "Callable", "Runnable", "Function", "Consumer");

  private Resilience4jHooks() {}

  public static List<HookSet> sets() {
    return List.of(breaker(), limiter(), bulkhead(), retry(), timeLimiter(), reactor());
  }

  private static HookSet breaker() {
    String breaker = ROOT + "circuitbreaker.internal.CircuitBreakerStateMachine";
    return set(
        "circuit breaker",
        "BreakerHandlers",
        ROOT + "circuitbreaker.CircuitBreaker",
        Hook.on(breaker, "acquirePermission", "permit"),
        Hook.on(breaker, "tryAcquirePermission", "permit"),
        Hook.on(breaker, "publishSuccessEvent", "success"),
        Hook.on(breaker, "publishCircuitErrorEvent", "error"),
        Hook.on(breaker, "publishCircuitIgnoredErrorEvent", "ignored"),
        Hook.on(breaker, "publishStateTransitionEvent", "transition"));
  }

  private static HookSet limiter() {
    String atomic = ROOT + "ratelimiter.internal.AtomicRateLimiter";
    return set(
        "rate limiter",
        "LimiterHandlers",
        ROOT + "ratelimiter.RateLimiter",
        Hook.on(atomic, "acquirePermission(I)", "permit"),
        Hook.on(atomic, "reservePermission(I)", "permit"),
        Hook.on(
            ROOT + "ratelimiter.internal.SemaphoreBasedRateLimiter",
            "acquirePermission(I)",
            "permit"),
        Hook.on(ROOT + "ratelimiter.RequestNotPermitted", "createRequestNotPermitted", "refusal"));
  }

  private static HookSet bulkhead() {
    return set(
        "bulkhead",
        "BulkheadHandlers",
        ROOT + "bulkhead.Bulkhead",
        Hook.on(ROOT + "bulkhead.internal.SemaphoreBulkhead", "tryAcquirePermission", "permit"),
        Hook.on(ROOT + "bulkhead.internal.FixedThreadPoolBulkhead", "submit", "submit"),
        Hook.on(ROOT + "bulkhead.BulkheadFullException", "createBulkheadFullException", "refusal"));
  }

  private static HookSet retry() {
    String blocking = ROOT + "retry.internal.RetryImpl$ContextImpl";
    String async = ROOT + "retry.internal.RetryImpl$AsyncContextImpl";
    return set(
        "retry",
        "RetryHandlers",
        ROOT + "retry.Retry",
        Hook.on(blocking, "onComplete", "complete"),
        Hook.on(blocking, "onResult", "result"),
        Hook.on(blocking, "onError", "error"),
        Hook.on(blocking, "onRuntimeError", "error"),
        Hook.on(async, "onComplete", "complete"),
        Hook.on(async, "onResult", "result"),
        Hook.on(async, "onError", "error"));
  }

  private static HookSet timeLimiter() {
    String limiter = ROOT + "timelimiter.internal.TimeLimiterImpl";
    return set(
        "time limiter",
        "TimeLimiterHandlers",
        limiter,
        Hook.on(limiter, "getTimeLimiterConfig", "config"),
        Hook.on(limiter, "onSuccess", "success"),
        Hook.on(limiter, "onError", "error"));
  }

  /** Each role is the name of the field that holds the operator's guard. */
  private static HookSet reactor() {
    String subscribe = "subscribe(Lreactor/core/CoreSubscriber;)";
    String operators = ROOT + "reactor.";
    return HookSet.of(
        "Resilience4j's Reactor operators",
        HANDLERS + "OperatorHandlers",
        Hook.on(
            operators + "circuitbreaker.operator.MonoCircuitBreaker", subscribe, "circuitBreaker"),
        Hook.on(
            operators + "circuitbreaker.operator.FluxCircuitBreaker", subscribe, "circuitBreaker"),
        Hook.on(operators + "bulkhead.operator.MonoBulkhead", subscribe, "bulkhead"),
        Hook.on(operators + "bulkhead.operator.FluxBulkhead", subscribe, "bulkhead"),
        Hook.on(
            operators + "ratelimiter.operator.CorePublisherRateLimiterOperator",
            subscribe,
            "rateLimiter"));
  }

  /**
   * Adds the bodies of the lambdas that the {@code decorate} methods return, which enclose the
   * guarded work. Hooking those also reaches functions that were decorated before an attach.
   */
  private static HookSet set(String guard, String handlers, String decorators, Hook... own) {
    List<Hook> hooks = new ArrayList<>(List.of(own));
    for (String function : FUNCTIONS) {
      hooks.add(Hook.on(decorators, "lambda$decorate*(*" + function, "decorated").optional());
    }
    return HookSet.of("Resilience4j's " + guard, HANDLERS + handlers, hooks.toArray(new Hook[0]));
  }
}
