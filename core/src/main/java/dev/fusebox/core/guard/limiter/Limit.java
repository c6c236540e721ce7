package dev.fusebox.core.guard.limiter;

import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.guard.priority.Headroom;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.metrics.Meter;
import org.jspecify.annotations.Nullable;

/** One limiter as one method uses it: the key, the cost and the priority of its calls. */
final class Limit<L> implements Comparable<Limit<L>> {
  final L limiter;
  final Headroom headroom;
  final String id;
  final boolean observeOnly;

  private final int key;
  private final long cost;
  private final boolean costVaries;
  private final Meter meter;
  private final LimiterStats idle;

  Limit(L limiter, Attributes guard, ChainBuilder chain) {
    this.limiter = limiter;
    this.headroom = new Headroom(guard, chain);
    this.id = guard.id();
    this.observeOnly = guard.get(Attribute.OBSERVE_ONLY);
    this.key = chain.links().keyIndex(guard.get(Attribute.PER));
    this.cost = guard.get(LimiterKind.COST);
    this.costVaries = chain.links().costParameter() >= 0;
    this.meter = chain.target().meter();
    this.idle =
        new LimiterStats(
            guard.text(LimiterKind.RATE),
            guard.text(LimiterKind.ALGORITHM),
            guard.get(LimiterKind.SHARED),
            guard.isKeyed() ? guard.get(Attribute.PER) : null,
            0,
            0);
  }

  boolean readsArguments() {
    return key >= 0 || costVaries;
  }

  @Nullable Object key(@Nullable Invocation invocation) {
    return Invocation.key(invocation, key);
  }

  long cost(@Nullable Invocation invocation) {
    return invocation == null ? cost : invocation.cost(cost);
  }

  /** The limiter's answer, or 0 if this limit only counts what it would refuse. */
  long enforce(long answer, int reserve) {
    if (observeOnly && answer < 0) {
      meter.wouldRefuse(reserve > 0 ? Outcome.SHED : Outcome.LIMITED);
    }
    return observeOnly ? 0 : answer;
  }

  LimiterStats stats(long keys, long overflowed, @Nullable Integer warmUpPercent) {
    return new LimiterStats(
        idle.rate(), idle.algorithm(), idle.shared(), idle.per(), keys, overflowed, warmUpPercent);
  }

  /**
   * Per-key limits come first, so that a flood from one key never touches the overall limit. Those
   * that only observe come last, where nothing can make them give back what they did not take.
   */
  @Override
  public int compareTo(Limit<L> other) {
    return Integer.compare(rank(), other.rank());
  }

  private int rank() {
    return observeOnly ? 2 : key >= 0 ? 0 : 1;
  }
}
