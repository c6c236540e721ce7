package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.breaker.Breaker;
import dev.fusebox.agent.guard.breaker.Tally;
import dev.fusebox.agent.target.GuardView;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.LimiterStats;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A chain's guards, as the dashboard reads them. */
final class ChainView implements GuardView {
  private final Chain chain;
  private final List<String> sections;

  ChainView(Chain chain) {
    this.chain = chain;
    this.sections = chain.settings.sections();
  }

  @Override
  public List<String> sections() {
    return sections;
  }

  @Override
  public @Nullable BreakerState breakerState(long now) {
    return chain.breaker == null ? null : chain.breaker.state(now);
  }

  @Override
  public @Nullable BreakerStats breaker(long now) {
    Breaker breaker = chain.breaker;
    if (breaker == null) {
      return null;
    }
    BreakerState state = breaker.state(now);
    Tally tally = breaker.tally(now);
    boolean timed = state == BreakerState.OPEN && !breaker.forced();
    return new BreakerStats(
        state,
        breaker.forced(),
        tally.calls(),
        breaker.settings().minCalls(),
        tally.failureRate(),
        tally.slowRate(),
        timed ? TimeUnit.NANOSECONDS.toMillis(breaker.retryAfterNanos(now)) : 0);
  }

  @Override
  public List<LimiterStats> limiters(long now) {
    return chain.limits.stats();
  }

  @Override
  public @Nullable BulkheadStats bulkhead() {
    return chain.bulkhead == null ? null : chain.bulkhead.stats();
  }
}
