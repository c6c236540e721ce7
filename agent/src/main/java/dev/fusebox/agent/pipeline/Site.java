package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.Log;
import dev.fusebox.agent.bridge.Bridge;
import dev.fusebox.agent.bridge.Ticket;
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
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One woven method.
 *
 * <p>Most calls are admitted at once and succeed. They need no {@link Call}: their ticket is a
 * shared {@link Pass}, and their start time stays in the method's own frame. As soon as anything
 * else happens, a {@code Call} takes over from where they are.
 */
public final class Site extends Bridge {
  private static final int MAX_PROBLEMS = 4;

  final Target target;
  final Meter meter;
  final Timer timer;
  final Surroundings surroundings;

  /** Where asynchronous calls go on after a wait, and where their fallbacks run. */
  final Executor workers;

  /** Where their timeouts are delivered, which must not queue behind the bodies that they end. */
  final Executor timeouts;

  private final Set<String> problems = new CopyOnWriteArraySet<>();
  private final String stateKey;
  private final @Nullable Overriders overriders;
  private volatile Chain chain = Chain.NONE;
  private volatile boolean warned;

  /** Whether the pipeline has ever called the method itself. It sets this before it does. */
  boolean reenters;

  private volatile WeakReference<@Nullable Binding> binding = new WeakReference<>(null);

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
    this.workers = timer.lane(1);
    this.timeouts = timer.lane(1);
    this.stateKey = stateKey;
    this.overriders = overriders;
    use(Chain.NONE);
  }

  /** Puts settings in force. Calls in flight finish under the old ones. */
  public void configure(MethodSettings settings, Links links) {
    use(new Chain(settings, links, surroundings.guards().claims(this, stateKey)));
  }

  /** Takes the guards away. With a message, every call throws it; without, calls are recorded. */
  public void disable(@Nullable String unusable) {
    use(unusable == null ? Chain.NONE : Chain.unusable(unusable));
    surroundings.guards().claims(this, stateKey).commit();
  }

  private void use(Chain next) {
    chain = next;
    problems.clear();
    usual = new Pass(this, next, null, null);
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

  /** Lists a way in which a guard cannot do its job, until the settings change. */
  public void list(String problem) {
    if (problems.size() < MAX_PROBLEMS && problems.add(problem)) {
      Log.warn(target.name() + ": " + problem);
    }
  }

  public List<String> problems() {
    return List.copyOf(problems);
  }

  boolean isGuardedElsewhere(@Nullable Object self) {
    return overriders != null && overriders.hasGuarded(self);
  }

  /** Whether the call that is entering is the pipeline's own. */
  boolean isReentered() {
    return reenters && Reentry.isWaiting(this);
  }

  @Override
  protected @Nullable Ticket admit(@Nullable Object self, long now) {
    if ((reenters && Reentry.take(this)) || isGuardedElsewhere(self)) {
      return Ticket.UNGUARDED;
    }
    Chain chain = this.chain;
    if (chain.needsArguments || target.hasFaults()) {
      return null;
    }
    Ticket ticket = admitAtOnce(chain, null, -1, chain.level, now);
    return ticket instanceof Pass || chain.isAsync()
        ? ticket
        : startWithoutArguments(chain, (Progress) ticket, now);
  }

  private Ticket startWithoutArguments(Chain chain, @Nullable Progress progress, long now) {
    long answer = progress == null ? 0 : progress.limitsAnswer;
    if (answer < 0) {
      return new Refusal(this, chain, Limits.refusal(answer), Limits.retryAfterNanos(answer));
    }
    long openFor = progress == null ? chain.refusesAllFor(now) : 0;
    return openFor > 0
        ? new Refusal(this, chain, Outcome.OPEN, openFor)
        : new BlockingCall(this, chain, now).start(progress);
  }

  @Override
  protected Ticket admit(Lookup caller, @Nullable Object self, @Nullable Object[] args, long now) {
    Chain chain = this.chain;
    if (!chain.argumentsAreKeys || target.hasFaults()) {
      return begin(new Invocation(this, chain, caller, self, args), now);
    }
    Ticket ticket = admitAtOnce(chain, args, -1, chain.level, now);
    return ticket instanceof Pass
        ? ticket
        : start(new Invocation(this, chain, caller, self, args), args, -1, (Progress) ticket, now);
  }

  private Ticket begin(Invocation invocation, long now) {
    Chain chain = invocation.chain;
    if (chain.unusable != null) {
      return new Answer(null, new IllegalStateException(chain.unusable));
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
    Ticket ticket = faults ? null : admitAtOnce(chain, keys, cost, invocation.level(), now);
    return ticket instanceof Pass ? ticket : start(invocation, keys, cost, (Progress) ticket, now);
  }

  /** Starts a call that {@link #admitAtOnce} did not admit, from what that returned. */
  private Ticket start(
      Invocation invocation,
      @Nullable Object @Nullable [] keys,
      long cost,
      @Nullable Progress progress,
      long now) {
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
   * @return its {@link Pass}; or its {@link Progress}, if it has been to its limits; or else null
   */
  @Nullable Ticket admitAtOnce(
      Chain chain, @Nullable Object @Nullable [] keys, long cost, Level level, long now) {
    Permit permit = chain.breaker == null ? null : chain.breaker.whileClosed();
    if ((permit == null && chain.breaker != null) || !chain.isStateless()) {
      return null;
    }
    if (chain.retry != null) {
      chain.retry.budget.called(now);
    }
    long answer = chain.limits.acquire(keys, cost, level, meter, now);
    Slot slot = answer != 0 || chain.bulkhead == null ? null : chain.bulkhead.tryEnter(keys, level);
    if (answer != 0 || (slot == null && chain.bulkhead != null)) {
      return new Progress(this, chain, permit, answer);
    }
    Pass last = (Pass) usual;
    return last.chain == chain && last.permit == permit && last.slot == slot
        ? last
        : newPass(chain, permit, slot);
  }

  private Pass newPass(Chain chain, @Nullable Permit permit, @Nullable Slot slot) {
    Pass made = new Pass(this, chain, permit, slot);
    if (chain.bulkhead == null || !chain.bulkhead.isKeyed()) {
      usual = made;
    }
    return made;
  }

  Binding binding(Lookup caller) {
    Binding bound = binding.get();
    return bound != null ? bound : bind(caller);
  }

  private synchronized Binding bind(Lookup caller) {
    Binding bound = binding.get();
    if (bound == null) {
      bound = new Binding(caller, this::list);
      surroundings.host().keep(caller.lookupClass(), bound);
      binding = new WeakReference<>(bound);
    }
    return bound;
  }
}
