package dev.fusebox.bench;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRuleManager;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Sentinel with a flow rule and a breaker on each resource, and a per-parameter limit on one. */
public class SentinelRules extends Timed {
  static final String NAME = "Sentinel";

  private static final String KEYED = "keyed";

  static void protect(List<String> resources) {
    FlowRuleManager.loadRules(
        resources.stream().map(name -> new FlowRule(name).setCount(Work.PER_SECOND)).toList());
    DegradeRuleManager.loadRules(
        resources.stream()
            .map(
                name ->
                    new DegradeRule(name)
                        .setGrade(RuleConstant.DEGRADE_GRADE_EXCEPTION_RATIO)
                        .setCount(0.5)
                        .setMinRequestAmount(10)
                        .setTimeWindow(10))
            .toList());
  }

  static void limitEachKey() {
    ParamFlowRuleManager.loadRules(
        List.of(new ParamFlowRule(KEYED).setParamIdx(0).setCount(Work.PER_SECOND)));
  }

  final long guarded(String resource, LongUnaryOperator body, long input) {
    try {
      return timed(SphU.entry(resource), body, input);
    } catch (BlockException e) {
      throw Work.unexpected(e);
    }
  }

  final long keyed(String key, long input) throws BlockException {
    return timed(SphU.entry(KEYED, EntryType.OUT, 1, key), Work::body, input);
  }

  private long timed(Entry entry, LongUnaryOperator body, long input) {
    try (entry) {
      return record(System.nanoTime(), body.applyAsLong(input));
    }
  }
}
