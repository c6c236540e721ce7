package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.bridge.Ticket;
import dev.fusebox.agent.guard.breaker.Breaker;
import dev.fusebox.agent.guard.breaker.Permit;
import dev.fusebox.agent.guard.bulkhead.Slot;
import dev.fusebox.agent.guard.limiter.Limiter;
import dev.fusebox.agent.metrics.Counts;
import dev.fusebox.agent.time.Timer;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The ticket of a call that was admitted at once: all that it holds. A closed breaker's permit and
 * an unkeyed bulkhead's slot are the same objects for every call, so calls share one pass. If the
 * body fails, a {@link Call} takes over.
 *
 * <p>Where a breaker and one plain limit are all that stands in a call's way, the last call's pass
 * admits the next by itself.
 */
final class Pass extends Ticket {
  final Site site;
  final Chain chain;
  final @Nullable Permit permit;
  final @Nullable Slot slot;

  // Copies, each of which saves a call a load from memory.
  private final Timer timer;
  private final Counts successes;
  private final boolean async;
  private final boolean plain;
  private final @Nullable Breaker breaker;
  private final @Nullable Limiter limiter;

  Pass(Site site, Chain chain, @Nullable Permit permit, @Nullable Slot slot) {
    super(false);
    this.site = site;
    this.chain = chain;
    this.permit = permit;
    this.slot = slot;
    this.timer = site.timer;
    this.successes = site.meter.successes();
    this.async = chain.isAsync();
    this.plain = chain.isPlain() && (permit != null || chain.breaker == null);
    this.breaker = chain.breaker;
    this.limiter = chain.limits.plain;
  }

  @Override
  protected long admit(@Nullable Object self) {
    if (site.isReentered()) {
      return DECLINED;
    }
    long now = timer.nanoTime() & ~DECLINED;
    boolean holds =
        plain
            && site.chain() == chain
            && !site.target.hasFaults()
            && !site.isGuardedElsewhere(self)
            && (breaker == null || breaker.whileClosed() == permit);
    return holds && (limiter == null || limiter.acquire(null, 1, 0, now) == 0)
        ? now
        : now | DECLINED;
  }

  @Override
  protected boolean returned(long start) {
    if (async) {
      return false;
    }
    succeeded(start);
    return true;
  }

  void succeeded(long start) {
    if (slot != null) {
      slot.release();
    }
    recordSuccess(start);
  }

  /** As {@link #succeeded}, but leaves the slot to whoever has taken it over. */
  void recordSuccess(long start) {
    long now = timer.nanoTime();
    if (permit != null) {
      permit.succeeded(false, now);
    }
    successes.record(now - start);
  }

  @Override
  protected @Nullable Object answer(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown)
      throws Throwable {
    if (thrown == null && StageCaller.hasSucceeded(returned)) {
      succeeded(start);
      return returned;
    }
    Invocation invocation = new Invocation(site, chain, caller, self, args);
    // A method that is only observed throws as it always did.
    if (async && (thrown == null || !chain.onlyObserves)) {
      return follow(invocation, start, returned, thrown);
    }
    BlockingCall call = new BlockingCall(site, chain, start);
    call.takeOver(invocation, this);
    return call.answer(start, caller, self, args, returned, thrown);
  }

  /** What an asynchronous method returns, now that its body has run. */
  @SuppressWarnings("FutureReturnValueIgnored") // The reply is what goes on.
  private Object follow(
      Invocation invocation, long start, @Nullable Object returned, @Nullable Throwable thrown) {
    if (thrown != null) {
      StageCaller caller = new StageCaller(new Reply(), invocation.context());
      AsyncCall.takeOver(invocation, this, start, caller, thrown);
      return caller.reply;
    }
    if (!(returned instanceof CompletionStage<?> work)) {
      return AsyncCall.observe(invocation, this, returned);
    }
    PendingReply reply = new PendingReply(invocation, this, start, work);
    reply.follow();
    return chain.onlyObserves ? work : reply;
  }
}
