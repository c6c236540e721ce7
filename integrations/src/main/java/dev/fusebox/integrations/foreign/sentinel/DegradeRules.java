package dev.fusebox.integrations.foreign.sentinel;

import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.degrade.circuitbreaker.AbstractCircuitBreaker;
import com.alibaba.csp.sentinel.slots.block.degrade.circuitbreaker.CircuitBreaker;
import com.alibaba.csp.sentinel.slots.block.degrade.circuitbreaker.ExceptionCircuitBreaker;
import com.alibaba.csp.sentinel.slots.block.degrade.circuitbreaker.ResponseTimeCircuitBreaker;
import com.alibaba.csp.sentinel.slots.statistic.base.LeapArray;
import com.alibaba.csp.sentinel.util.TimeUtil;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignGuard;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Reads a resource's degrade rules. Each has a breaker, and the one in the worst state is shown.
 */
final class DegradeRules implements ForeignGuard.Reader {
  private static final Comparator<CircuitBreaker> SEVERITY =
      Comparator.comparingInt(
          breaker ->
              List.of(BreakerState.CLOSED, BreakerState.HALF_OPEN, BreakerState.OPEN)
                  .indexOf(stateOf(breaker.currentState())));

  private final RuleTable<CircuitBreaker> breakers;
  private final VarHandle retryAt;
  private final WindowFields errors;
  private final WindowFields slowCalls;

  /** The private fields in which one class of breaker counts all calls, and the bad ones. */
  private record WindowFields(VarHandle window, VarHandle all, VarHandle bad) {
    static WindowFields of(
        Internals internals, Class<?> breaker, String window, String counter, String bad)
        throws ReflectiveOperationException {
      Class<?> type = Class.forName(breaker.getName() + counter, false, breaker.getClassLoader());
      return new WindowFields(
          internals.field(breaker, window),
          internals.field(type, "totalCount"),
          internals.field(type, bad));
    }

    long sum(CircuitBreaker breaker, VarHandle count) {
      long sum = 0;
      for (Object counter : ((LeapArray<?>) window.get(breaker)).values()) {
        sum += ((Number) count.get(counter)).longValue();
      }
      return sum;
    }
  }

  DegradeRules(Internals internals) throws ReflectiveOperationException {
    breakers = RuleTable.of(internals, DegradeRuleManager.class, "getCircuitBreakers");
    retryAt = internals.field(AbstractCircuitBreaker.class, "nextRetryTimestamp");
    errors =
        WindowFields.of(
            internals, ExceptionCircuitBreaker.class, "stat", "$SimpleErrorCounter", "errorCount");
    slowCalls =
        WindowFields.of(
            internals,
            ResponseTimeCircuitBreaker.class,
            "slidingCounter",
            "$SlowRequestCounter",
            "slowCount");
  }

  static BreakerState stateOf(CircuitBreaker.State state) {
    return BreakerState.valueOf(state.name());
  }

  List<CircuitBreaker> breakersOf(String resource) {
    return breakers.get(resource);
  }

  BreakerStats stats(CircuitBreaker breaker) {
    boolean bySpeed = breaker instanceof ResponseTimeCircuitBreaker;
    WindowFields window = bySpeed ? slowCalls : errors;
    long calls = window.sum(breaker, window.all());
    double bad = ForeignSettings.percent(window.sum(breaker, window.bad()), calls);
    BreakerState state = stateOf(breaker.currentState());
    long left = (long) retryAt.getVolatile(breaker) - TimeUtil.currentTimeMillis();
    return new BreakerStats(
        state,
        false,
        calls,
        breaker.getRule().getMinRequestAmount(),
        bySpeed ? 0 : bad,
        bySpeed ? bad : 0,
        state == BreakerState.OPEN ? Math.max(0, left) : 0);
  }

  @Override
  public GuardView view(Object resource) {
    List<CircuitBreaker> all = breakersOf((String) resource);
    if (all.isEmpty()) {
      return GuardView.NONE;
    }
    CircuitBreaker worst = Collections.max(all, SEVERITY);
    return new GuardView() {
      @Override
      public List<String> sections() {
        return List.of("circuitBreaker");
      }

      @Override
      public BreakerState breakerState(long now) {
        return stateOf(worst.currentState());
      }

      @Override
      public BreakerStats breaker(long now) {
        return stats(worst);
      }

      @Override
      public Map<String, String> foreignSettings() {
        ForeignSettings settings = new ForeignSettings();
        all.forEach(breaker -> write(breaker.getRule(), settings.section("circuitBreaker")));
        return settings.values();
      }
    };
  }

  private static void write(DegradeRule rule, ForeignSettings settings) {
    switch (rule.getGrade()) {
      case RuleConstant.DEGRADE_GRADE_RT ->
          settings
              .put("slowCall", Duration.ofMillis(Math.round(rule.getCount())))
              .put("slowRate", rule.getSlowRatioThreshold() * 100);
      case RuleConstant.DEGRADE_GRADE_EXCEPTION_RATIO ->
          settings.put("failureRate", rule.getCount() * 100);
      default -> settings.put("failures", rule.getCount());
    }
    settings
        .put("window", Duration.ofMillis(rule.getStatIntervalMs()))
        .put("minCalls", rule.getMinRequestAmount())
        .put("openFor", Duration.ofSeconds(rule.getTimeWindow()))
        .put("probes", 1);
  }
}
