package dev.fusebox.core.guard.bulkhead;

import dev.fusebox.Bulkhead.Isolation;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.GuardedMethod;
import dev.fusebox.core.kind.ValueType;

/** Declares {@code @Bulkhead}. */
public final class BulkheadKind extends GuardKind {
  private static final Attribute<Long> VALUE =
      Attribute.common("value", ValueType.POSITIVE, null, "Calls at once.");
  private static final Attribute<Boolean> ADAPTIVE =
      Attribute.common(
          "adaptive",
          ValueType.FLAG,
          "false",
          "The size follows latency, and value is its ceiling.");
  private static final Attribute<Long> MAX_WAIT =
      Attribute.common("maxWait", ValueType.WAIT, "0s", "How long a call may wait for a slot.");
  private static final Attribute<Isolation> ISOLATION =
      Attribute.common(
              "isolation",
              ValueType.choice(Isolation.class),
              "SEMAPHORE",
              "Which thread runs the body.")
          .onlyOn(TargetKind.METHOD);
  private static final Attribute<Long> QUEUE =
      Attribute.common(
          "queue",
          ValueType.whole(0, Integer.MAX_VALUE),
          "0",
          "How many calls may wait for a slot.");

  public static final BulkheadKind KIND = new BulkheadKind();

  private BulkheadKind() {
    super(
        "Bulkhead",
        VALUE,
        ADAPTIVE,
        MAX_WAIT,
        ISOLATION,
        QUEUE,
        Attribute.PER,
        Attribute.NAME,
        Attribute.OBSERVE_ONLY);
  }

  @Override
  public boolean isPerTester() {
    return true;
  }

  @Override
  public void check(Attributes guard) {
    require(
        !guard.get(ADAPTIVE) || !guard.isKeyed(),
        "adaptive: a key's slots are forgotten when its last call ends, so it has no latency to"
            + " follow; leave out per, or adaptive");
  }

  @Override
  public void link(Attributes guard, GuardedMethod method) {
    if (!usesThreadPool(guard)) {
      return;
    }
    require(
        !method.isSynchronized(),
        "isolation: a pool's thread could never enter a synchronized method while its caller"
            + " waits there; use SEMAPHORE, or synchronize inside the body");
    String transaction = method.writingTransaction();
    require(
        transaction == null,
        "isolation: a pool's thread is outside the transaction of "
            + transaction
            + ", so its writes would never be rolled back; use SEMAPHORE, or move the bulkhead"
            + " to a caller outside the transaction");
  }

  static boolean usesThreadPool(Attributes guard) {
    return guard.get(ISOLATION) == Isolation.THREAD_POOL;
  }

  /** With a {@code queue} and no {@code maxWait}, a call may wait for any time. */
  static long maxWaitNanos(Attributes guard) {
    return guard.get(MAX_WAIT) == 0 && guard.get(QUEUE) > 0
        ? Deferred.FOREVER
        : guard.get(MAX_WAIT);
  }

  @Override
  protected void install(Attributes guard, ChainBuilder chain) {
    // With a maxWait and no queue, any number of calls may wait.
    int queue = guard.get(QUEUE).intValue();
    int waiters = queue == 0 && guard.get(MAX_WAIT) > 0 ? Integer.MAX_VALUE : queue;
    BulkheadSettings settings =
        new BulkheadSettings(guard.get(VALUE).intValue(), waiters, guard.isKeyed());
    SemaphoreBulkhead bulkhead = chain.state(chain.keyOf(guard), SemaphoreBulkhead.class);
    if (bulkhead == null) {
      bulkhead = chain.keep(chain.keyOf(guard), new SemaphoreBulkhead(settings));
    }
    bulkhead.update(settings, guard.get(ADAPTIVE));
    AdaptiveSize adaptive = guard.get(ADAPTIVE) ? adaptiveSize(bulkhead, guard, chain) : null;
    chain.add(new BulkheadGuard(bulkhead, adaptive, guard, chain));
    if (adaptive != null) {
      chain.add(new LatencyGuard(adaptive));
    }
    if (usesThreadPool(guard) && !guard.get(Attribute.OBSERVE_ONLY)) {
      chain.add(new ThreadPoolGuard());
    }
  }

  private static AdaptiveSize adaptiveSize(
      SemaphoreBulkhead bulkhead, Attributes guard, ChainBuilder chain) {
    String key = "adaptive size of " + chain.keyOf(guard);
    AdaptiveSize known = chain.state(key, AdaptiveSize.class);
    AdaptiveSize size =
        known != null ? known : chain.keep(key, new AdaptiveSize(bulkhead, chain.now()));
    size.update();
    return size;
  }
}
