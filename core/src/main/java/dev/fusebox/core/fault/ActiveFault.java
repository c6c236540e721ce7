package dev.fusebox.core.fault;

import dev.fusebox.control.FaultKind;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Lease;
import dev.fusebox.core.time.Clock;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One fault in force: its lease, its draws, its hits and the calls that it is holding. */
final class ActiveFault {
  /** Longer than any lease can be renewed for, yet safe to add to a reading of the clock. */
  static final long HANG_NANOS = Long.MAX_VALUE / 4;

  final String id;
  final FaultSpec spec;
  final Matcher matcher;
  final @Nullable NamedError error;
  final long startedAt = System.currentTimeMillis();

  private final Clock clock;
  private final @Nullable Random seeded;
  private final @Nullable WorkerQueue queue;
  private final AtomicLong hits = new AtomicLong();
  private final AtomicLong matches = new AtomicLong();
  private final AtomicBoolean metMisfit = new AtomicBoolean();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Set<CompletableFuture<Void>> held = ConcurrentHashMap.newKeySet();
  private volatile Lease lease;

  ActiveFault(String id, FaultSpec spec, Matcher matcher, @Nullable NamedError error, Clock clock) {
    this.id = id;
    this.spec = spec;
    this.matcher = matcher;
    this.error = error;
    this.clock = clock;
    // Random's first draws are nearly equal for small seeds, which are the ones people type.
    seeded = spec.seed() == null ? null : new Random(spec.seed() * 0x9E3779B97F4A7C15L);
    lease = Lease.of(spec.lease(), clock.nanoTime());
    queue =
        spec.kind() instanceof FaultKind.Capacity capacity
            ? new WorkerQueue(capacity.workers(), clock.nanoTime())
            : null;
  }

  void renew(Duration length) {
    lease = Lease.of(length, clock.nanoTime());
  }

  Lease lease() {
    return lease;
  }

  long hits() {
    return hits.get();
  }

  boolean replaces() {
    return spec.kind().replacesAnswer();
  }

  boolean isDown() {
    return spec.kind() instanceof FaultKind.Down;
  }

  /** Notes a target that the fault matches and cannot hit. True the first time. */
  boolean isFirstMisfit() {
    return !metMisfit.getAndSet(true);
  }

  /** Decides whether to hit this attempt, and counts it if so. */
  boolean hit(@Nullable CallFacts facts) {
    if (!matcher.matches(facts) || hasEnded()) {
      return false;
    }
    if (spec.nth() != null && matches.incrementAndGet() != spec.nth()) {
      return false;
    }
    if (spec.percent() < 100 && random().nextDouble() * 100 >= spec.percent()) {
      return false;
    }
    long most = spec.first() == null ? Long.MAX_VALUE : spec.first();
    for (long count = hits.get(); count < most; count = hits.get()) {
      if (hits.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  long drawDelayNanos() {
    if (spec.kind() instanceof FaultKind.Hang) {
      return HANG_NANOS;
    }
    long jitter = spec.jitter().toNanos();
    long delay =
        spec.delay().toNanos() + (jitter == 0 ? 0 : random().nextLong(-jitter, jitter + 1));
    return queue == null ? delay : queue.book(delay, clock.nanoTime());
  }

  private RandomGenerator random() {
    return seeded == null ? ThreadLocalRandom.current() : seeded;
  }

  /** Whether it was ended, or its lease is over. */
  boolean hasEnded() {
    return ended.getCount() == 0 || lease.isOver(clock.nanoTime());
  }

  /** Waits for so long, or until the fault ends, and says whether it has. */
  boolean awaitEnd(long nanos) throws InterruptedException {
    // The lease may be renewed during a wait, so it is read again after each.
    for (long left = nanos; left > 0 && !hasEnded(); ) {
      long wait = Math.min(left, lease.remainingNanos(clock.nanoTime()));
      boolean unused = ended.await(wait, TimeUnit.NANOSECONDS);
      left -= wait;
    }
    return hasEnded();
  }

  /** Completes the future when the fault ends, unless it is let go before. */
  void hold(CompletableFuture<Void> call) {
    held.add(call);
    if (hasEnded()) {
      call.complete(null);
    }
  }

  @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
  void letGo(CompletableFuture<Void> call) {
    held.remove(call);
  }

  /** Stops hitting, and wakes every call that is waiting. */
  void end() {
    ended.countDown();
    for (CompletableFuture<Void> call : held) {
      call.complete(null);
    }
  }
}
