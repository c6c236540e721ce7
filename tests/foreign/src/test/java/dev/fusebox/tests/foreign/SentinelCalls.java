package dev.fusebox.tests.foreign;

import static dev.fusebox.tests.foreign.Service.dependency;
import static dev.fusebox.tests.foreign.Service.times;

import com.alibaba.csp.sentinel.AsyncEntry;
import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.Tracer;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Calls through Sentinel, in the forked JVM. */
final class SentinelCalls {
  /** Windows follow the wall clock, and one this long ends every 23 days. */
  private static final int LONG_WINDOW_MILLIS = 2_000_000_000;

  static {
    FlowRuleManager.loadRules(
        List.of(
            new FlowRule("early").setCount(1_000),
            new FlowRule("closed").setCount(0),
            new FlowRule("paced")
                .setCount(2.5)
                .setControlBehavior(RuleConstant.CONTROL_BEHAVIOR_RATE_LIMITER),
            new FlowRule("threads").setGrade(RuleConstant.FLOW_GRADE_THREAD).setCount(1)));
    DegradeRuleManager.loadRules(
        List.of(
            byErrors("down", 3_600),
            byErrors("recovers", 1),
            new DegradeRule("down")
                .setGrade(RuleConstant.DEGRADE_GRADE_RT)
                .setCount(600_000)
                .setSlowRatioThreshold(0.7)
                .setTimeWindow(5)));
  }

  private SentinelCalls() {}

  private static DegradeRule byErrors(String resource, int openSeconds) {
    return new DegradeRule(resource)
        .setGrade(RuleConstant.DEGRADE_GRADE_EXCEPTION_RATIO)
        .setCount(0.3)
        .setMinRequestAmount(2)
        .setStatIntervalMs(LONG_WINDOW_MILLIS)
        .setTimeWindow(openSeconds);
  }

  private static Object call(String resource, boolean fails) throws BlockException {
    try (Entry entry = SphU.entry(resource)) {
      if (fails) {
        Tracer.traceEntry(new IOException(), entry);
      }
      return entry;
    }
  }

  static Object early() throws BlockException {
    try (Entry unused = SphU.entry("early");
        Entry unusedWithNoRule = SphU.entry("/no/rule")) {
      dependency("entered");
    }
    return dependency("exited");
  }

  static Object open() {
    times(1, () -> call("down", false));
    return times(3, () -> call("down", true));
  }

  static Object recover() throws InterruptedException {
    times(2, () -> call("recovers", true));
    while (!times(1, () -> call("recovers", false)).contains("ok")) {
      Thread.sleep(50);
    }
    return "closed";
  }

  static Object limit() {
    times(1, () -> call("paced", false));
    return times(2, () -> call("closed", false));
  }

  static Object fill() throws Exception {
    AsyncEntry first = SphU.asyncEntry("threads");
    CompletableFuture.runAsync(first::exit).get();
    return times(2, () -> SphU.asyncEntry("threads"));
  }
}
