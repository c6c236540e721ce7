package dev.fusebox.core.guard.bulkhead;

import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.call.Refusal;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.guard.priority.Headroom;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.metrics.Meter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A bulkhead as one method uses it: takes a slot for each attempt, or queues for one. */
sealed class BulkheadGuard extends Guard permits SharedSlotGuard {
  final SemaphoreBulkhead bulkhead;
  private final @Nullable AdaptiveSize adaptive;
  private final Headroom headroom;
  private final int key;
  private final long maxWaitNanos;
  private final boolean observeOnly;
  private final Meter meter;
  private final Refusal full;

  /** The permit that calls share if the bulkhead has no keys. An unsynchronised cache. */
  private @Nullable Occupying unkeyed;

  BulkheadGuard(
      SemaphoreBulkhead bulkhead,
      @Nullable AdaptiveSize adaptive,
      Attributes guard,
      ChainBuilder chain) {
    this.bulkhead = bulkhead;
    this.adaptive = adaptive;
    this.headroom = new Headroom(guard, chain);
    this.key = chain.links().keyIndex(guard.get(Attribute.PER));
    this.maxWaitNanos = BulkheadKind.maxWaitNanos(guard);
    this.observeOnly = guard.get(Attribute.OBSERVE_ONLY);
    this.meter = chain.target().meter();
    this.full =
        new Refusal(Outcome.FULL, chain.target().name() + " has no free slot in its bulkhead", 0);
  }

  /** The same guard over the same bulkhead. */
  BulkheadGuard(BulkheadGuard other) {
    this.bulkhead = other.bulkhead;
    this.adaptive = other.adaptive;
    this.headroom = other.headroom;
    this.key = other.key;
    this.maxWaitNanos = other.maxWaitNanos;
    this.observeOnly = other.observeOnly;
    this.meter = other.meter;
    this.full = other.full;
  }

  @Override
  public List<Guard> forTester(Guard own) {
    return List.of(own, new SharedSlotGuard(this));
  }

  @Override
  public boolean readsArguments() {
    return key >= 0;
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    int reserve = headroom.percent(invocation);
    Object callKey = Invocation.key(invocation, key);
    Slot slot = bulkhead.tryAcquire(callKey, reserve);
    return slot != null ? permit(slot, callKey) : whenFull(reserve, callKey, now);
  }

  private Decision whenFull(int reserve, @Nullable Object callKey, long now) {
    if (adaptive != null) {
      Slot extra =
          reserve > 0 ? null : bulkhead.tryAcquireUnkeyed(adaptive.sizeForImportantCalls(now));
      if (extra != null) {
        return permit(extra, callKey);
      }
      adaptive.refused(reserve > 0, now);
    }
    if (observeOnly) {
      meter.wouldRefuse(reserve > 0 ? Outcome.SHED : Outcome.FULL);
      return Permit.FREE;
    } else if (reserve > 0) {
      // A call that must leave room for others does not queue.
      return headroom.shed();
    }
    CompletableFuture<Slot> place = maxWaitNanos > 0 ? bulkhead.enqueue(callKey) : null;
    return place == null ? full : new Queued(place, callKey);
  }

  /** The permit of a call that has been given a slot for its key. */
  Permit permit(Slot slot, @Nullable Object callKey) {
    Occupying last = unkeyed;
    if (last != null && last.slot == slot) {
      return last;
    }
    Occupying made = new Occupying(slot, key < 0);
    if (made.isShared()) {
      unkeyed = made;
    }
    return made;
  }

  @Override
  public BulkheadStats bulkhead() {
    return new BulkheadStats(
        bulkhead.size(),
        bulkhead.inUse(),
        bulkhead.waiting(),
        adaptive == null ? null : adaptive.stats());
  }

  @Override
  public int adaptiveLimit() {
    return adaptive == null ? 0 : bulkhead.size();
  }

  static final class Occupying extends Permit {
    private final Slot slot;

    Occupying(Slot slot, boolean shared) {
      super(shared);
      this.slot = slot;
    }

    @Override
    public Slot slot() {
      return slot;
    }
  }

  /** A place in the queue. If cancelling it fails, the slot has been granted. */
  private final class Queued extends Deferred {
    private final CompletableFuture<Slot> place;
    private final @Nullable Object callKey;

    Queued(CompletableFuture<Slot> place, @Nullable Object callKey) {
      super(place, maxWaitNanos);
      this.place = place;
      this.callKey = callKey;
    }

    @Override
    public Decision resume(Call call) {
      return place.cancel(false) ? full : permit(place.join(), callKey);
    }

    @Override
    public void cancel(Call call) {
      if (!place.cancel(false)) {
        place.join().release();
      }
    }
  }
}
