package dev.fusebox.agent.guard.pipeline;

import dev.fusebox.agent.Log;
import dev.fusebox.agent.bridge.Bridge;
import dev.fusebox.agent.guard.breaker.Breaker;
import dev.fusebox.agent.guard.breaker.Permit;
import dev.fusebox.agent.metrics.Meter;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.target.GuardView;
import dev.fusebox.agent.target.Target;
import dev.fusebox.agent.time.Timer;
import dev.fusebox.control.Outcome;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * One woven method.
 *
 * <p>Most calls are admitted at once and succeed. They need no {@link Call}: their ticket is the
 * closed breaker's shared permit, and their start time stays in the method's own frame. As soon as
 * anything else happens, a {@code Call} takes over from where they are.
 */
public final class Site extends Bridge {
  /** The ticket of a call that was admitted at once, where there is no breaker. */
  private static final Object ADMITTED = new Object();

  final Target target;
  final Meter meter;
  final Timer timer;
  final Surroundings surroundings;
  private final String stateKey;
  private final @Nullable Overriders overriders;
  private volatile Chain chain = Chain.NONE;
  private volatile boolean warned;
  private volatile WeakReference<@Nullable Binding> binding = new WeakReference<>(null);

  /** The ticket of a call that skips its body and needs no judging. */
  private record Answer(@Nullable Object value, @Nullable Throwable failure) {}

  /**
   * A site with no guards yet.
   *
   * @param stateKey sites with the same key share their unnamed guards
   * @param overriders tells which calls another site has guarded already
   */
  public Site(
      Target target, String stateKey, @Nullable Overriders overriders, Surroundings surroundings) {
    this.target = target;
    this.meter = target.meter();
    this.timer = surroundings.timer();
    this.surroundings = surroundings;
    this.stateKey = stateKey;
    this.overriders = overriders;
  }

  /** Puts settings in force. Calls in flight finish under the old ones. */
  public void configure(MethodSettings settings, Links links) {
    chain = new Chain(settings, links, surroundings.guards().claims(this, stateKey));
  }

  /** Takes the guards away. With a message, every call throws it; without, calls are recorded. */
  public void disable(@Nullable String unusable) {
    chain = unusable == null ? Chain.NONE : Chain.unusable(unusable);
    surroundings.guards().claims(this, stateKey).commit();
  }

  /** Lets go of guards and cached results. Calls in flight still finish. */
  public void close() {
    surroundings.guards().claims(this, stateKey).commit();
    forgetResults();
  }

  /** Drops the last good results. */
  public void forgetResults() {
    Binding bound = binding.get();
    if (bound != null) {
      bound.clear();
    }
  }

  public Target target() {
    return target;
  }

  public @Nullable Breaker breaker() {
    return chain.breaker;
  }

  public GuardView view() {
    return new ChainView(chain);
  }

  /** Drops cached results that have expired. */
  public void sweep(long now) {
    Binding bound = binding.get();
    if (bound != null) {
      Recovery recovery = chain.recovery;
      bound.lastGood.sweep(recovery == null ? 0 : recovery.lastGoodNanos, now);
    }
  }

  Chain chain() {
    return chain;
  }

  /** Says once that the application's own code failed under a guard. */
  void warnOnce(String message) {
    if (!warned) {
      warned = true;
      Log.warn(target.name() + ": " + message);
    }
  }

  @Override
  public @Nullable Object enter(@Nullable Object self, long now) {
    if (overriders != null && overriders.hasGuarded(self)) {
      return PASS;
    }
    Chain chain = this.chain;
    if (chain.needsArguments || target.hasFaults()) {
      return null;
    }
    Permit permit = chain.breaker == null ? null : chain.breaker.whileClosed();
    if (!chain.isStateless() || (permit == null && chain.breaker != null)) {
      return new BlockingCall(this, chain, now).start();
    }
    if (chain.retry != null) {
      chain.retry.budget.called(now);
    }
    long wait = chain.limits.acquire(null, -1, chain.level, meter, now);
    if (wait != 0) {
      return new BlockingCall(this, chain, now).startLimited(permit, wait);
    }
    return permit != null ? permit : ADMITTED;
  }

  @Override
  public Object begin(Lookup caller, @Nullable Object self, @Nullable Object[] args, long now) {
    Chain chain = this.chain;
    if (chain.unusable != null) {
      return new Answer(null, new IllegalStateException(chain.unusable));
    }
    if (Reentry.take(this)) {
      return PASS;
    }
    Invocation invocation = new Invocation(this, chain, caller, self, args);
    if (!chain.isAsync()) {
      return new BlockingCall(this, chain, now).with(invocation).start();
    }
    return chain.onlyObserves && !target.hasFaults()
        ? ADMITTED
        : new Answer(AsyncCall.guard(invocation), null);
  }

  @Override
  public boolean skips(Object ticket) {
    return ticket instanceof BlockingCall call ? !call.isAtBody() : ticket instanceof Answer;
  }

  @Override
  public boolean exit(Object ticket, long start) {
    if (ticket instanceof Permit permit) {
      long now = timer.nanoTime();
      permit.succeeded(false, now);
      meter.record(Outcome.OK, now - start);
      return true;
    }
    if (ticket == ADMITTED && !chain.isAsync()) {
      meter.record(Outcome.OK, timer.nanoTime() - start);
      return true;
    }
    return ticket instanceof BlockingCall call ? call.returned() : ticket == PASS;
  }

  @Override
  public Object settle(
      Object ticket,
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown) {
    if (ticket == PASS || ticket instanceof Answer) {
      return ticket;
    }
    if (ticket instanceof BlockingCall call) {
      return call.settle(caller, self, args, returned, thrown);
    }
    Chain chain = this.chain;
    if (chain.isAsync()) {
      chain = chain.withoutGuards();
      if (thrown == null && returned != null) {
        Invocation invocation = new Invocation(this, chain, caller, self, args);
        return new Answer(AsyncCall.observe(invocation, returned, start), null);
      }
    }
    return new BlockingCall(this, chain, start)
        .atBody(ticket instanceof Permit permit ? permit : null)
        .settle(caller, self, args, returned, thrown);
  }

  @Override
  public boolean repeats(Object ticket) {
    return ticket instanceof BlockingCall call && call.isAtBody();
  }

  @Override
  public @Nullable Object result(
      Object ticket, @Nullable Object returned, @Nullable Throwable thrown) throws Throwable {
    if (ticket instanceof BlockingCall call) {
      return call.answer();
    }
    return ticket instanceof Answer answer
        ? super.result(ticket, answer.value, answer.failure)
        : super.result(ticket, returned, thrown);
  }

  Binding binding(Lookup caller) {
    Binding bound = binding.get();
    return bound != null ? bound : bind(caller);
  }

  private synchronized Binding bind(Lookup caller) {
    Binding bound = binding.get();
    if (bound == null) {
      bound = new Binding(caller);
      surroundings.host().keep(caller.lookupClass(), bound);
      binding = new WeakReference<>(bound);
    }
    return bound;
  }
}
