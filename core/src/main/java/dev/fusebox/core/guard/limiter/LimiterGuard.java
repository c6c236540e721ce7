package dev.fusebox.core.guard.limiter;

import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.call.Refusal;
import dev.fusebox.core.invoke.Invocation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The rate limits of one method. Its local limits give their permits all or nothing, and get them
 * back if the body never starts. Those in Redis are asked next, and get nothing back. The call then
 * waits for as long as the slowest of them has told it to.
 */
final class LimiterGuard extends Guard {
  private final Limit<Limiter>[] local;
  private final List<Limit<SharedLimiter>> shared;
  private final boolean hasShared;

  /** The last one given. An unsynchronised cache. */
  private Refusal limited;

  private final Permit permit =
      new Permit(true) {
        @Override
        public void unused(Invocation invocation, long takenAt, long now) {
          giveBack(local.length, invocation, takenAt, now);
        }
      };

  @SuppressWarnings({"unchecked", "rawtypes"}) // Java has no arrays of a generic type.
  LimiterGuard(
      List<Limit<Limiter>> local, List<Limit<SharedLimiter>> shared, String refusalMessage) {
    this.local = local.toArray(new Limit[0]);
    this.shared = shared;
    this.hasShared = !shared.isEmpty();
    this.limited = new Refusal(Outcome.LIMITED, refusalMessage, 0);
  }

  @Override
  public boolean readsArguments() {
    boolean reads = hasShared;
    for (Limit<Limiter> limit : local) {
      reads |= limit.readsArguments();
    }
    return reads;
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    long waitNanos = 0;
    for (int i = 0; i < local.length; i++) {
      Limit<Limiter> limit = local[i];
      int reserve = limit.headroom.percent(invocation);
      long answer =
          limit.limiter.acquire(limit.key(invocation), limit.cost(invocation), reserve, now);
      answer = answer == 0 ? 0 : limit.enforce(answer, reserve);
      if (answer < 0) {
        giveBack(i, invocation, now, now);
        return refusal(limit, answer, reserve);
      }
      waitNanos = Math.max(waitNanos, answer);
    }
    return hasShared ? new SharedStep(0, waitNanos, null) : permitAfter(waitNanos);
  }

  private Refusal refusal(Limit<?> limit, long answer, int reserve) {
    if (reserve > 0) {
      return limit.headroom.shed();
    }
    Refusal last = limited;
    Refusal next = last.after(~answer);
    if (next != last) {
      limited = next;
    }
    return next;
  }

  private Decision permitAfter(long waitNanos) {
    return waitNanos == 0 ? permit : new Waiting(null, waitNanos);
  }

  private void giveBack(Call call) {
    giveBack(local.length, call.invocation(), call.attemptStart(), call.now());
  }

  private void giveBack(int taken, @Nullable Invocation invocation, long takenAt, long now) {
    for (int i = 0; i < taken && !local[i].observeOnly; i++) {
      local[i].limiter.release(local[i].key(invocation), local[i].cost(invocation), takenAt, now);
    }
  }

  /** A call that has its local permits, and waits. */
  private class Waiting extends Deferred {
    Waiting(@Nullable CompletableFuture<?> until, long nanos) {
      super(until, nanos);
    }

    @Override
    public Decision resume(Call call) {
      return permit;
    }

    @Override
    public final void cancel(Call call) {
      giveBack(call);
    }
  }

  /** Asks one of the limits in Redis, or takes in its reply. */
  private final class SharedStep extends Waiting {
    private final int index;
    private final long waitNanos;
    private final @Nullable CompletableFuture<Long> reply;

    SharedStep(int index, long waitNanos, @Nullable CompletableFuture<Long> reply) {
      super(reply, reply == null ? 0 : FOREVER);
      this.index = index;
      this.waitNanos = waitNanos;
      this.reply = reply;
    }

    @Override
    public Decision resume(Call call) {
      Limit<SharedLimiter> limit = shared.get(index);
      Object key = limit.key(call.invocation());
      long cost = limit.cost(call.invocation());
      int reserve = limit.headroom.percent(call.invocation());
      long answer =
          reply != null ? reply.join() : limit.limiter.tryAcquire(key, cost, reserve, call.now());
      if (answer == SharedLimiter.ASK && !call.mayBlock()) {
        return new SharedStep(index, waitNanos, limit.limiter.ask(key, cost, reserve));
      } else if (answer == SharedLimiter.ASK) {
        answer = limit.limiter.askAndWait(key, cost, reserve);
        call.readClock();
      }
      answer = limit.enforce(answer, reserve);
      if (answer < 0) {
        giveBack(call);
        return refusal(limit, answer, reserve);
      }
      long longest = Math.max(waitNanos, answer);
      return index + 1 < shared.size()
          ? new SharedStep(index + 1, longest, null)
          : permitAfter(longest);
    }
  }

  /** In the order of the settings. */
  @Override
  public List<LimiterStats> limiters(long now) {
    Map<String, LimiterStats> byId = new TreeMap<>();
    for (Limit<Limiter> limit : local) {
      byId.put(
          limit.id,
          limit.stats(
              limit.limiter.keys(), limit.limiter.overflowed(), limit.limiter.warmUpPercent(now)));
    }
    for (Limit<SharedLimiter> limit : shared) {
      byId.put(limit.id, limit.stats(limit.limiter.keys(), limit.limiter.overflowed(), null));
    }
    return List.copyOf(byId.values());
  }
}
