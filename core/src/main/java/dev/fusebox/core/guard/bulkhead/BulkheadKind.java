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
    } else {
      bulkhead.update(settings);
    }
    chain.add(new BulkheadGuard(bulkhead, guard, chain));
    if (usesThreadPool(guard) && !guard.get(Attribute.OBSERVE_ONLY)) {
      chain.add(new ThreadPoolGuard());
    }
  }
}
