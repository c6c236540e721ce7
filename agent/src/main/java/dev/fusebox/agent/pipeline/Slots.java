package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.guard.bulkhead.Bulkhead;
import dev.fusebox.agent.guard.bulkhead.Slot;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.Outcome;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A bulkhead as one method uses it. */
final class Slots {
  final long maxWaitNanos;
  final boolean pooled;
  final boolean observes;
  private final Bulkhead bulkhead;
  private final GuardStore.Held<Bulkhead> held;
  private final int key;
  private volatile boolean pastInitialisers;

  Slots(GuardSettings settings, GuardStore.Held<Bulkhead> held, Links links, Level level) {
    this.bulkhead = held.guard;
    this.held = held;
    this.key = links.keyIndex(settings.text("per"));
    long maxWait = settings.nanos("maxWait");
    this.maxWaitNanos = maxWait == 0 && settings.whole("queue") > 0 ? Admission.FOREVER : maxWait;
    this.observes = settings.flag("observeOnly");
    this.pooled = settings.usesThreadPool() && !observes;
    held.usedAt(level);
  }

  boolean isKeyed() {
    return key >= 0;
  }

  @Nullable Slot tryEnter(@Nullable Object @Nullable [] keys, Level level) {
    return bulkhead.tryAcquire(key(keys), held.reserve(level));
  }

  /** Null if the call may not wait. One that must leave room for others does not queue. */
  @Nullable CompletableFuture<Slot> enqueue(@Nullable Object @Nullable [] keys, Level level) {
    return maxWaitNanos > 0 && held.reserve(level) == 0 ? bulkhead.enqueue(key(keys)) : null;
  }

  /**
   * False while a static initialiser makes the first calls: a pool's thread would wait for the
   * class, and the initialiser for that thread.
   */
  boolean mayChangeThreads() {
    if (!pastInitialisers) {
      pastInitialisers =
          StackWalker.getInstance()
              .walk(frames -> frames.noneMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }
    return pastInitialisers;
  }

  Outcome refusal(Level level) {
    return held.reserve(level) > 0 ? Outcome.SHED : Outcome.FULL;
  }

  BulkheadStats stats() {
    return new BulkheadStats(bulkhead.settings().size(), bulkhead.inUse(), bulkhead.waiting());
  }

  private @Nullable Object key(@Nullable Object @Nullable [] keys) {
    return key < 0 || keys == null ? null : keys[key];
  }
}
