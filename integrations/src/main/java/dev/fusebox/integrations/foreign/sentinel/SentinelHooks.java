package dev.fusebox.integrations.foreign.sentinel;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Sentinel is hooked. */
public final class SentinelHooks {
  private static final String SLOTS = "com.alibaba.csp.sentinel.slots.";

  /** Every entry passes this slot before the slots that check its rules. */
  private static final String STATISTICS = SLOTS + "statistic.StatisticSlot";

  private SentinelHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Sentinel",
            "dev.fusebox.integrations.foreign.sentinel.SentinelHandlers",
            Hook.on(STATISTICS, "entry", "entry"),
            Hook.on(STATISTICS, "exit", "exit"),
            Hook.on(
                SLOTS + "block.degrade.circuitbreaker.AbstractCircuitBreaker",
                "notifyObservers",
                "transition")));
  }
}
