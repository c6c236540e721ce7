package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.Log;
import dev.fusebox.agent.bridge.Bridge;
import dev.fusebox.agent.guard.breaker.Breaker;
import dev.fusebox.agent.guard.breaker.Permit;
import dev.fusebox.agent.guard.bulkhead.Slot;
import dev.fusebox.agent.metrics.Meter;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.target.GuardView;
import dev.fusebox.agent.target.Target;
import dev.fusebox.agent.time.Timer;
import dev.fusebox.control.Outcome;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One woven method.
 *
 * <p>Most calls are admitted at once and succeed. They need no {@link Call}: their ticket is a
 * shared {@link Pass}, and their start time stays in the method's own frame. As soon as anything
 * else happens, a {@code Call} takes over from where they are.
 */
public final class Site extends Bridge {
  final Target target;
  final Meter meter;
  final Timer timer;
  final Surroundings surroundings;
  private final String stateKey;
  private final @Nullable Overriders overriders;
  private volatile Chain chain = Chain.NONE;
  private volatile boolean warned;

  /** Whether the pipeline has ever called the method itself. It sets this before it does. */
  boolean reenters;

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
  public long now() {
    return timer.nanoTime();
  }

  @Override
  public @Nullable Object enter(@Nullable Object self, long now) {
    if (overriders != null && overriders.hasGuarded(self)) {
      return PASS;
    }
    Chain chain = this.chain;
    // A call of the pipeline's own may arrive after a change to settings that would make none.
    if (chain.needsArguments || reenters || target.hasFaults()) {
      return null;
    }
    Object ticket = admitAtOnce(chain, null, -1, chain.level, now);
    return ticket instanceof Pass ? ticket : startWithoutArguments(chain, ticket, now);
  }

  private Object startWithoutArguments(Chain chain, @Nullable Object unadmitted, long now) {
    // An open breaker may refuse a flood of calls, and needs no call object to do it.
    long openFor = unadmitted == null ? chain.refusesAllFor(now) : 0;
    if (openFor > 0) {
      meter.refused(Outcome.OPEN);
      return new Failure(chain, Outcome.OPEN, null, false, openFor, now);
    }
    return new BlockingCall(this, chain, now).start((Admission.Progress) unadmitted);
  }

  @Override
  public Object begin(Lookup caller, @Nullable Object self, @Nullable Object[] args, long now) {
    Chain chain = this.chain;
    if (!chain.argumentsAreKeys || reenters || target.hasFaults()) {
      return begin(new Invocation(this, chain, caller, self, args), now);
    }
    Object ticket = admitAtOnce(chain, args, -1, chain.level, now);
    return ticket instanceof Pass
        ? ticket
        : start(new Invocation(this, chain, caller, self, args), args, -1, ticket, now);
  }

  private Object begin(Invocation invocation, long now) {
    Chain chain = invocation.chain;
    if (chain.unusable != null) {
      return new Answer(null, new IllegalStateException(chain.unusable));
    }
    if (reenters && Reentry.take(this)) {
      return PASS;
    }
    boolean faults = target.hasFaults();
    if (chain.isLazy() && (faults || !chain.onlyObserves)) {
      return new Answer(AsyncCall.forEachSubscriber(invocation), null);
    }
    @Nullable Object[] keys;
    long cost;
    try {
      keys = invocation.keys();
      cost = invocation.cost();
    } catch (RuntimeException badArgument) {
      return chain.isAsync()
          ? new Answer(CompletableFuture.failedFuture(badArgument), null)
          : new Answer(null, badArgument);
    }
    Object ticket = faults ? null : admitAtOnce(chain, keys, cost, invocation.level(), now);
    return ticket instanceof Pass ? ticket : start(invocation, keys, cost, ticket, now);
  }

  /** Starts a call that {@link #admitAtOnce} did not admit, from what that returned. */
  private Object start(
      Invocation invocation,
      @Nullable Object @Nullable [] keys,
      long cost,
      @Nullable Object unadmitted,
      long now) {
    Admission.Progress progress = (Admission.Progress) unadmitted;
    if (invocation.chain.isAsync()) {
      return new Answer(AsyncCall.start(invocation, keys, cost, progress, now), null);
    }
    BlockingCall call = new BlockingCall(this, invocation.chain, now);
    call.read(invocation, keys, cost);
    return call.start(progress);
  }

  /**
   * Admits a call that needs no state of its own.
   *
   * @return its {@link Pass}; or how far it came, if it has been to its limits; or else null
   */
  private @Nullable Object admitAtOnce(
      Chain chain, @Nullable Object @Nullable [] keys, long cost, Level level, long now) {
    Permit permit = chain.breaker == null ? null : chain.breaker.whileClosed();
    if ((permit == null && chain.breaker != null) || !chain.isStateless()) {
      return null;
    }
    if (chain.retry != null) {
      chain.retry.budget.called(now);
    }
    long answer =
        chain.plainLimiter != null
            ? chain.plainLimiter.acquire(null, 1, 0, now)
            : chain.limits.acquire(keys, cost, level, meter, now);
    Slot slot = answer != 0 || chain.bulkhead == null ? null : chain.bulkhead.tryEnter(keys, level);
    if (answer != 0 || (slot == null && chain.bulkhead != null)) {
      return new Admission.Progress(permit, answer);
    }
    return chain.pass(permit, slot);
  }

  @Override
  public boolean skips(Object ticket) {
    return !(ticket instanceof Pass)
        && (ticket instanceof BlockingCall call ? !call.isAtBody() : ticket != PASS);
  }

  @Override
  public boolean exit(Object ticket, long start) {
    if (!(ticket instanceof Pass pass)) {
      return ticket instanceof BlockingCall call ? call.returned() : ticket == PASS;
    }
    if (pass.chain().isAsync()) {
      return false;
    }
    succeeded(pass, start);
    return true;
  }

  void succeeded(Pass pass, long start) {
    long now = timer.nanoTime();
    if (pass.slot() != null) {
      pass.slot().release();
    }
    if (pass.permit() != null) {
      pass.permit().succeeded(false, now);
    }
    meter.record(Outcome.OK, now - start);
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
    if (ticket instanceof BlockingCall call) {
      return call.settle(caller, self, args, returned, thrown);
    }
    if (ticket instanceof Failure refused) {
      try {
        return new Answer(
            refused.answer(new Invocation(this, refused.chain, caller, self, args)), null);
      } catch (Throwable unanswered) {
        return new Answer(null, unanswered);
      }
    }
    if (!(ticket instanceof Pass pass)) {
      return ticket;
    }
    if (thrown == null && Stages.hasSucceeded(returned)) {
      succeeded(pass, start);
      return PASS;
    }
    Chain chain = pass.chain();
    Invocation invocation = new Invocation(this, chain, caller, self, args);
    // A method that is only observed throws as it always did.
    if (chain.isAsync() && (thrown == null || !chain.onlyObserves)) {
      return new Answer(follow(invocation, pass, start, returned, thrown), null);
    }
    BlockingCall call = new BlockingCall(this, chain, start);
    call.takeOver(invocation, pass);
    return call.settle(caller, self, args, returned, thrown);
  }

  /** What an asynchronous method returns whose body was admitted at once, and has run. */
  @SuppressWarnings("FutureReturnValueIgnored") // The reply is what goes on.
  private static Object follow(
      Invocation invocation,
      Pass pass,
      long start,
      @Nullable Object returned,
      @Nullable Throwable thrown) {
    if (thrown != null) {
      Reply reply = new Reply();
      AsyncCall.takeOver(invocation, pass, start, reply, thrown);
      return reply;
    }
    if (!(returned instanceof CompletionStage<?> work)) {
      return AsyncCall.observe(invocation, pass, returned);
    }
    PendingReply reply = new PendingReply(invocation, pass, start, work);
    work.whenComplete(reply);
    return invocation.chain.onlyObserves ? work : reply;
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
