package dev.fusebox.tests.lab;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.Tracer;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.github.resilience4j.timelimiter.TimeLimiterConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Puts Resilience4j's or Sentinel's guards around some code, as the name says. */
final class LibraryGuards {
  private static final Set<String> LIMITED =
      Set.of(
          "limited",
          "waits",
          "refusesaserror",
          "refusesslowly",
          "behindagateway",
          "behindawindow",
          "takestwo");
  private static final ExecutorService WORKERS = Executors.newCachedThreadPool();
  private static final List<DegradeRule> DEGRADE_RULES = new ArrayList<>();
  private static final List<FlowRule> FLOW_RULES = new ArrayList<>();

  private LibraryGuards() {}

  static Callable<String> resilience4j(String name, Callable<String> code) {
    if (LIMITED.contains(name)) {
      RateLimiterConfig limit =
          RateLimiterConfig.custom()
              .limitForPeriod(20)
              .limitRefreshPeriod(ofSeconds(1))
              .timeoutDuration(ofSeconds(name.equals("waits") ? 2 : 0))
              .build();
      return RateLimiter.decorateCallable(
          RateLimiter.of(name, limit), name.equals("takestwo") ? 2 : 1, code);
    }
    CircuitBreaker breaker = CircuitBreaker.of(name, breakerSettings(name));
    TimeLimiter timeLimit =
        TimeLimiter.of(name, TimeLimiterConfig.custom().timeoutDuration(ofSeconds(1)).build());
    if (name.equals("metricsonly")) {
      breaker.transitionToMetricsOnlyState();
    }
    return switch (name) {
      case "byhand", "byhandafteranother", "givespermitback" ->
          () -> byHand(breaker, code, name.equals("givespermitback"));
      case "timelimited", "timeoutsuncounted", "brokenbyslowness" ->
          breaker.decorateCallable(timeLimit.decorateFutureSupplier(() -> WORKERS.submit(code)));
      case "waitsbeforetimelimit" ->
          breaker.decorateCallable(
              () -> {
                String answer = code.call();
                return timeLimit.executeFutureSupplier(
                    () -> CompletableFuture.completedFuture(answer));
              });
      default -> breaker.decorateCallable(code);
    };
  }

  private static CircuitBreakerConfig breakerSettings(String name) {
    CircuitBreakerConfig.Builder settings =
        CircuitBreakerConfig.custom()
            .slidingWindowSize(10)
            .permittedNumberOfCallsInHalfOpenState(4);
    if (name.equals("backsoff")) {
      return settings
          .waitIntervalFunctionInOpenState(IntervalFunction.ofExponentialBackoff(2000, 4))
          .build();
    }
    settings.waitDurationInOpenState(ofMillis(name.equals("brief") ? 500 : 2000));
    switch (name) {
      case "defaults" -> settings.slidingWindowSize(100).permittedNumberOfCallsInHalfOpenState(10);
      case "timewindow" ->
          settings
              .slidingWindow(5, 20, CircuitBreakerConfig.SlidingWindowType.TIME_BASED)
              .slowCallDurationThreshold(ofMillis(400))
              .slowCallRateThreshold(60);
      case "ignores" -> settings.ignoreExceptions(IOException.class);
      case "timeoutsuncounted" -> settings.recordExceptions(IOException.class);
      default -> {}
    }
    return settings.build();
  }

  private static String byHand(
      CircuitBreaker breaker, Callable<String> code, boolean givesPermitBack) throws Exception {
    breaker.acquirePermission();
    if (givesPermitBack) {
      breaker.releasePermission();
    }
    long began = System.nanoTime();
    try {
      String answer = code.call();
      breaker.onSuccess(System.nanoTime() - began, TimeUnit.NANOSECONDS);
      return answer;
    } catch (IOException e) {
      breaker.onError(System.nanoTime() - began, TimeUnit.NANOSECONDS, e);
      throw e;
    }
  }

  static Callable<String> sentinel(String name, Callable<String> code) {
    addRules(name);
    return () -> {
      Entry entry = SphU.entry(name, EntryType.OUT, name.equals("takestwo") ? 2 : 1);
      try {
        return code.call();
      } catch (IOException e) {
        if (!name.equals("untraced")) {
          Tracer.traceEntry(e, entry);
        }
        throw e;
      } finally {
        entry.exit();
      }
    };
  }

  private static synchronized void addRules(String name) {
    if (LIMITED.contains(name)) {
      boolean paced = name.equals("waits") || name.equals("behindawindow");
      int behavior =
          paced
              ? RuleConstant.CONTROL_BEHAVIOR_RATE_LIMITER
              : RuleConstant.CONTROL_BEHAVIOR_DEFAULT;
      FLOW_RULES.add(new FlowRule(name).setCount(20).setControlBehavior(behavior));
      FlowRuleManager.loadRules(List.copyOf(FLOW_RULES));
      return;
    }
    DegradeRule ratio = degradeRule(name, RuleConstant.DEGRADE_GRADE_EXCEPTION_RATIO, 0.5);
    DegradeRule slow =
        degradeRule(name, RuleConstant.DEGRADE_GRADE_RT, 300).setSlowRatioThreshold(0.5);
    DEGRADE_RULES.addAll(
        switch (name) {
          case "bynumber", "caches" ->
              List.of(
                  degradeRule(name, RuleConstant.DEGRADE_GRADE_EXCEPTION_COUNT, 4)
                      .setStatIntervalMs(600_000));
          case "longwindow" -> List.of(ratio.setStatIntervalMs(60_000));
          case "slowonly" -> List.of(slow);
          case "tworules" -> List.of(slow, ratio);
          default -> List.of(ratio);
        });
    DegradeRuleManager.loadRules(List.copyOf(DEGRADE_RULES));
  }

  private static DegradeRule degradeRule(String name, int grade, double threshold) {
    return new DegradeRule(name).setGrade(grade).setCount(threshold).setTimeWindow(2);
  }
}
