package dev.fusebox.core.site;

import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.core.bridge.Ticket;
import dev.fusebox.core.call.Admission;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.invoke.MemberRefs.Returns;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.request.Wires;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.time.Timer;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One woven method. Each of its calls starts here, and gets the ticket that it will end on. */
public final class Site extends Bridge {
  final MethodAccess method;
  final Surroundings surroundings;

  /** Where asynchronous calls go on after a wait, and where their fallbacks run. */
  final Executor workers;

  /** Where their timeouts are delivered, which must not queue behind the bodies that they end. */
  final Executor timeouts;

  private final Target target;
  private final Wires wires;
  private final Timer timer;
  private final @Nullable Overriders overriders;
  private volatile Chain chain;

  /** Whether calls are timed from each subscription, so that the method need not read the clock. */
  private volatile boolean lazy;

  /**
   * Why the method's annotations cannot work, if its calls must throw for that. Writing the chain
   * publishes it.
   */
  private @Nullable String unusable;

  /** The ticket of the last call, if others can share it. An unsynchronised cache. */
  private @Nullable EntryTicket usual;

  /**
   * A site with no guards yet.
   *
   * @param overriders null if no other woven method can override this one
   */
  public Site(Target target, @Nullable Overriders overriders, Surroundings surroundings) {
    this.method = new MethodAccess(target.name(), surroundings.host());
    this.surroundings = surroundings;
    this.target = target;
    this.wires = target.bodyWires();
    this.timer = surroundings.timer();
    this.workers = timer.lane(1);
    this.timeouts = timer.lane(1);
    this.overriders = overriders;
    this.chain = Chain.empty(target, timer);
  }

  /** Puts guards in force. Calls in flight finish under the old ones. */
  public void configure(Chain next) {
    unusable = null;
    usual = null;
    chain = next;
    lazy = next.links.isLazy();
  }

  /** Makes every call throw this message, until the site is configured. */
  public void failEveryCall(String message) {
    Chain same = chain;
    unusable = message;
    chain = same;
  }

  public Target target() {
    return target;
  }

  public Chain chain() {
    return chain;
  }

  public MethodAccess method() {
    return method;
  }

  @Override
  public long now() {
    return lazy ? 0 : timer.nanoTime();
  }

  @Override
  protected @Nullable Ticket admit(@Nullable Object self, long now) {
    if (method.takeReentry() || (overriders != null && overriders.hasGuarded(self))) {
      return Ticket.UNGUARDED;
    }
    Chain chain = this.chain.forCurrentRequest();
    if (chain.needsInvocation || unusable != null) {
      return null;
    }
    return started(ticket(chain, chain.entry.advance(null, now), null), now);
  }

  @Override
  protected Ticket admit(Lookup caller, @Nullable Object self, @Nullable Object[] args, long now) {
    Chain chain = this.chain.forCurrentRequest();
    String problem = unusable;
    if (problem != null) {
      return new ImmediateAnswer(null, new IllegalStateException(problem));
    }
    if (chain.links.returns() == Returns.SUSPEND) {
      return SuspendTicket.admit(this, chain, caller, self, args, now);
    }
    Invocation invocation = new Invocation(method, chain.links, caller, self, args);
    if (chain.links.isLazy() && (target.hasFaults() || !chain.onlyObserves())) {
      return new ImmediateAnswer(
          AsyncCall.forEachSubscriber(this, chain, invocation, sample()), null);
    }
    try {
      if (chain.readsArguments) {
        invocation.readKeys();
      }
    } catch (RuntimeException badArgument) {
      return chain.links.isAsync()
          ? new ImmediateAnswer(CompletableFuture.failedFuture(badArgument), null)
          : new ImmediateAnswer(null, badArgument);
    }
    return started(ticket(chain, chain.entry.advance(invocation, now), invocation), now);
  }

  /** Opens the scopes in which the body runs, if it has any. */
  private Ticket started(EntryTicket ticket, long now) {
    return SampledCall.isPossible(wires)
        ? SampledTicket.around(ticket, target, now)
        : TimedTicket.around(ticket, now);
  }

  /** Starts a call's sample. Null if it is outside the sample. */
  @Nullable SampledCall sample() {
    return SampledCall.isPossible(wires) ? SampledCall.ofMethod(target) : null;
  }

  /** This thread's context, unless the method is only observed and has nothing to run later. */
  static CallerContext context(Chain chain, Invocation invocation) {
    return chain.onlyObserves() && !chain.target.hasFaults()
        ? CallerContext.NONE
        : CallerContext.capture(invocation.owner());
  }

  EntryTicket ticket(Chain chain, Admission admission, @Nullable Invocation invocation) {
    boolean faults = target.hasFaults();
    EntryTicket last = usual;
    if (last != null
        && last.admission == admission
        && !faults
        && (invocation == null || !last.skips)) {
      return last;
    }
    boolean skips = faults || !admission.isGranted() || admission.timeoutNanos() > 0;
    if (chain.isTesters()) {
      return new EntryTicket.OfTester(this, chain, admission, skips, skips ? invocation : null);
    }
    EntryTicket made = new EntryTicket(this, chain, admission, skips, skips ? invocation : null);
    if (admission.isShared() && !faults && (invocation == null || !skips)) {
      usual = made;
    }
    return made;
  }
}
