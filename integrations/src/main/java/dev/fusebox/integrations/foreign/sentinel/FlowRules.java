package dev.fusebox.integrations.foreign.sentinel;

import com.alibaba.csp.sentinel.node.ClusterNode;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.alibaba.csp.sentinel.slots.clusterbuilder.ClusterBuilderSlot;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignGuard;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.hook.Internals;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a resource's flow rules. One that counts threads is a bulkhead, and any other a limiter.
 */
final class FlowRules implements ForeignGuard.Reader {
  private final RuleTable<FlowRule> table;

  FlowRules(Internals internals) throws ReflectiveOperationException {
    table = table(internals);
  }

  private static RuleTable<FlowRule> table(Internals internals)
      throws ReflectiveOperationException {
    try {
      return RuleTable.of(internals, FlowRuleManager.class, "getFlowRules");
    } catch (NoSuchMethodException earlyRelease) {
      return RuleTable.ofMap(internals, FlowRuleManager.class, "getFlowRuleMap");
    }
  }

  @Override
  public GuardView view(Object resource) {
    return new View((String) resource, table.get((String) resource));
  }

  private static boolean countsThreads(FlowRule rule) {
    return rule.getGrade() == RuleConstant.FLOW_GRADE_THREAD;
  }

  private static String section(FlowRule rule) {
    return countsThreads(rule) ? "bulkhead" : "rateLimited";
  }

  private static String rate(FlowRule rule) {
    return ForeignSettings.rate(rule.getCount(), Duration.ofSeconds(1));
  }

  private static boolean paces(FlowRule rule) {
    return rule.getControlBehavior() == RuleConstant.CONTROL_BEHAVIOR_RATE_LIMITER
        || rule.getControlBehavior() == RuleConstant.CONTROL_BEHAVIOR_WARM_UP_RATE_LIMITER;
  }

  private static boolean warmsUp(FlowRule rule) {
    return rule.getControlBehavior() == RuleConstant.CONTROL_BEHAVIOR_WARM_UP
        || rule.getControlBehavior() == RuleConstant.CONTROL_BEHAVIOR_WARM_UP_RATE_LIMITER;
  }

  private static String algorithm(FlowRule rule) {
    return paces(rule) ? "LEAKY_BUCKET" : "SLIDING_WINDOW";
  }

  private static void write(FlowRule rule, ForeignSettings settings) {
    if (countsThreads(rule)) {
      settings.put("value", (int) rule.getCount());
    } else {
      settings.put("value", rate(rule)).put("algorithm", algorithm(rule));
      settings.put("maxWait", Duration.ofMillis(paces(rule) ? rule.getMaxQueueingTimeMs() : 0));
      if (warmsUp(rule)) {
        settings.put("warmUp", Duration.ofSeconds(rule.getWarmUpPeriodSec()));
      }
    }
    if (!RuleConstant.LIMIT_APP_DEFAULT.equals(rule.getLimitApp())) {
      settings.put("origin", String.valueOf(rule.getLimitApp()));
    }
    if (rule.getStrategy() != RuleConstant.STRATEGY_DIRECT) {
      boolean related = rule.getStrategy() == RuleConstant.STRATEGY_RELATE;
      settings.put(related ? "relatedTo" : "entrance", String.valueOf(rule.getRefResource()));
    }
    if (rule.isClusterMode()) {
      settings.put("cluster", true);
    }
  }

  private record View(String resource, List<FlowRule> rules) implements GuardView {
    @Override
    public List<String> sections() {
      return rules.stream().map(FlowRules::section).distinct().toList();
    }

    @Override
    public List<LimiterStats> limiters(long now) {
      return rules.stream()
          .filter(rule -> !countsThreads(rule))
          .flatMap(rule -> ForeignSettings.limiter(rate(rule), algorithm(rule)).stream())
          .toList();
    }

    @Override
    public @Nullable BulkheadStats bulkhead() {
      return rules.stream()
          .filter(FlowRules::countsThreads)
          .map(rule -> (int) rule.getCount())
          .min(Comparator.naturalOrder())
          .map(size -> new BulkheadStats(size, threads(), 0))
          .orElse(null);
    }

    private int threads() {
      ClusterNode node = ClusterBuilderSlot.getClusterNode(resource);
      return node == null ? 0 : node.curThreadNum();
    }

    @Override
    public Map<String, String> foreignSettings() {
      ForeignSettings settings = new ForeignSettings();
      rules.forEach(rule -> write(rule, settings.section(section(rule))));
      return settings.values();
    }
  }
}
