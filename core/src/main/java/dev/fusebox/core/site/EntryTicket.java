package dev.fusebox.core.site;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.bridge.Ticket;
import dev.fusebox.core.call.Admission;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.call.Failure;
import dev.fusebox.core.call.LatencyListener;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.metrics.Counts;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.time.Timer;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The ticket with which a call leaves its {@link Site}. If every guard gave its permit at once, the
 * woven method runs its body, and a result ends the call here: it never needed any state, and its
 * start time stayed in the method's own frame. In every other case a {@link Call} takes over.
 */
sealed class EntryTicket extends Ticket {
  final Site site;
  final Chain chain;
  final Admission admission;
  private final @Nullable Invocation invocation;

  // Copies, each of which saves a call a load from memory.
  private final Timer timer;
  private final Counts successes;
  private final @Nullable LatencyListener latencyListener;
  private final boolean async;

  /**
   * Makes a ticket.
   *
   * @param skips whether the body must wait for a {@code Call}
   * @param invocation the one whose keys the guards were given, if the {@code Call} will need it
   */
  EntryTicket(
      Site site, Chain chain, Admission admission, boolean skips, @Nullable Invocation invocation) {
    super(skips);
    this.site = site;
    this.chain = chain;
    this.admission = admission;
    this.invocation = invocation;
    this.timer = chain.timer;
    this.successes = chain.target.meter().successes();
    this.latencyListener = admission.latencyListener();
    this.async = chain.links.isAsync();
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
    releaseSlot();
    judged(start, timer.nanoTime());
  }

  void releaseSlot() {
    Slot slot = admission.slot();
    if (slot != null) {
      slot.release();
    }
  }

  /** As {@link #succeeded}, but leaves the bulkhead slot taken. */
  void judged(long start, long now) {
    admission.succeeded(now);
    if (latencyListener != null) {
      latencyListener.answered(start, now);
    }
    record(now - start);
  }

  void record(long nanos) {
    successes.record(nanos);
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
    if (!skips && thrown == null && StageCaller.hasSucceeded(returned)) {
      succeeded(began(start));
      return returned;
    }
    Invocation call = invocation(caller, self, args);
    Failure refused = async ? null : admission.refused(chain, call, start);
    if (refused != null) {
      return refused.answer(call);
    }
    // A method that is only observed throws as it always did.
    if (!async || (thrown != null && chain.onlyObserves())) {
      BlockingCall blocking = new BlockingCall(site, chain, admission, call, began(start));
      return skips ? blocking.drive() : blocking.takeOver(null, null, thrown);
    }
    return follow(call, start, returned, thrown);
  }

  /** A publisher's method reads no clock, so a call that gives no publisher takes no time. */
  private long began(long start) {
    return chain.links.isLazy() ? timer.nanoTime() : start;
  }

  Invocation invocation(Lookup caller, @Nullable Object self, @Nullable Object[] args) {
    return invocation != null
        ? invocation
        : new Invocation(site.method, chain.links, caller, self, args);
  }

  /** What an asynchronous method returns. */
  @SuppressWarnings("FutureReturnValueIgnored") // The reply is what goes on.
  private Object follow(
      Invocation call, long start, @Nullable Object returned, @Nullable Throwable thrown) {
    if (chain.links.isLazy()) {
      SampledCall sampled = SampledCall.currentOf(chain.target);
      return skips
          ? AsyncCall.forEachSubscriber(site, chain, call, sampled)
          : AsyncCall.observe(site, chain, call, returned, sampled);
    }
    if (returned instanceof CompletionStage<?> work) {
      PendingReply reply = new PendingReply(this, call, start, work);
      reply.follow();
      return chain.onlyObserves() ? work : reply;
    }
    StageCaller caller = new StageCaller(new Reply(), Site.context(chain, call));
    AsyncCall driver = new AsyncCall(site, chain, admission, call, caller, start);
    if (thrown == null) {
      driver.drive();
    } else {
      driver.takeOver(thrown);
    }
    return caller.reply;
  }

  /** The ticket of a tester's call, which is counted for the tester as well as for everybody. */
  static final class OfTester extends EntryTicket {
    OfTester(
        Site site,
        Chain chain,
        Admission admission,
        boolean skips,
        @Nullable Invocation invocation) {
      super(site, chain, admission, skips, invocation);
    }

    @Override
    void record(long nanos) {
      chain.meter.record(Outcome.OK, nanos);
    }
  }
}
