package dev.fusebox.core.guard.bulkhead;

import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.BulkheadStats.Move;
import dev.fusebox.control.LimitReason;
import dev.fusebox.core.call.LatencyListener;
import dev.fusebox.core.guard.adaptive.AdaptiveLimit;
import dev.fusebox.core.kind.GuardState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Tells an {@link AdaptiveLimit} of a bulkhead's calls, and gives the bulkhead the size that it
 * finds.
 *
 * <p>At most 40,000 calls a second are sampled. Any other call pays one read, of a field that is
 * seldom written. Samples take this object's lock, which is never held while a waiter is seated.
 */
final class AdaptiveSize implements LatencyListener, GuardState {
  private static final long SAMPLE_GAP_NANOS = 25_000;
  private static final long SHEDDING_NANOS = 1_000_000_000;
  private static final int KEPT_MOVES = 8;
  private static final long MERGED_MOVES_MILLIS = 2_000;

  /** How a call ended. */
  enum Ending {
    ANSWERED,
    TIMED_OUT,
    FAILED
  }

  private final SemaphoreBulkhead bulkhead;
  private final Deque<Move> moves = new ArrayDeque<>();
  private AdaptiveLimit limit;

  /** The size after the last move that was large enough to keep. */
  private int notedSize;

  private volatile long sampledAt;
  private volatile long refusedAt;
  private volatile long shedAt;

  AdaptiveSize(SemaphoreBulkhead bulkhead, long now) {
    this.bulkhead = bulkhead;
    this.notedSize = bulkhead.settings().size();
    this.limit = new AdaptiveLimit(notedSize, now);
    this.sampledAt = now - SAMPLE_GAP_NANOS;
    this.refusedAt = now - SAMPLE_GAP_NANOS;
    this.shedAt = now - SHEDDING_NANOS;
  }

  @Override
  public void answered(long start, long now) {
    ended(Ending.ANSWERED, start, now);
  }

  void ended(Ending ending, long start, long now) {
    if (now - sampledAt >= SAMPLE_GAP_NANOS) {
      sample(ending, now - start, now);
    }
  }

  private void sample(Ending ending, long nanos, long now) {
    sampledAt = now;
    // The call has released its slot, which a waiter may have by now.
    int others = bulkhead.inUseUnkeyed();
    int concurrency = others < bulkhead.size() ? others + 1 : others;
    boolean grew;
    synchronized (this) {
      switch (ending) {
        case ANSWERED -> limit.answered(nanos, concurrency, now);
        case TIMED_OUT -> limit.timedOut(nanos, concurrency, now);
        case FAILED -> limit.failed(nanos, concurrency, now);
      }
      grew = resize();
    }
    seatWaitersIf(grew);
  }

  /**
   * A call has found no free slot.
   *
   * @param shed whether it had to leave slots for more important calls
   */
  void refused(boolean shed, long now) {
    if (now - refusedAt < SAMPLE_GAP_NANOS) {
      return;
    }
    refusedAt = now;
    if (shed) {
      shedAt = now;
    }
    boolean grew;
    synchronized (this) {
      limit.refused(now);
      grew = resize();
    }
    seatWaitersIf(grew);
  }

  /**
   * The size for a call that need leave no slot for others. A share of a small limit is too few
   * slots to keep such calls safe, so while lesser calls are shed they get a few more.
   */
  int sizeForImportantCalls(long now) {
    int size = bulkhead.size();
    return now - shedAt < SHEDDING_NANOS
        ? Math.min(AdaptiveLimit.withHeadroom(size), bulkhead.settings().size())
        : size;
  }

  /** Takes the ceiling from the bulkhead's settings, which may have changed. */
  void update() {
    boolean grew;
    synchronized (this) {
      limit.setCeiling(bulkhead.settings().size());
      notedSize = limit.limit();
      grew = resize();
    }
    seatWaitersIf(grew);
  }

  @Override
  public void sweep(long now) {
    if (bulkhead.inUseUnkeyed() > 0) {
      return;
    }
    boolean grew;
    synchronized (this) {
      limit.idle(now);
      grew = resize();
    }
    seatWaitersIf(grew);
  }

  @Override
  public void reset(long now) {
    synchronized (this) {
      limit = new AdaptiveLimit(bulkhead.settings().size(), now);
      moves.clear();
    }
    update();
  }

  /** Says whether the bulkhead has grown. */
  private boolean resize() {
    int size = limit.limit();
    int before = bulkhead.size();
    if (size == before) {
      return false;
    }
    bulkhead.adapt(size);
    int change = Math.abs(size - notedSize);
    if (limit.reason() != LimitReason.PROBING && change > 2 + Math.min(size, notedSize) / 4) {
      note(size);
    }
    return size > before;
  }

  private void note(int size) {
    long time = System.currentTimeMillis();
    Move last = moves.peekLast();
    int from = notedSize;
    if (last != null
        && last.reason() == limit.reason()
        && time - last.time() < MERGED_MOVES_MILLIS) {
      from = moves.removeLast().from();
    } else if (moves.size() == KEPT_MOVES) {
      moves.removeFirst();
    }
    moves.add(
        new Move(
            time,
            from,
            size,
            limit.reason(),
            limit.latencyNanos() / 1e6,
            limit.baselineNanos() / 1e6));
    notedSize = size;
  }

  private void seatWaitersIf(boolean grew) {
    if (grew) {
      bulkhead.admitWaiters();
    }
  }

  synchronized BulkheadStats.Adaptive stats() {
    return new BulkheadStats.Adaptive(
        bulkhead.settings().size(),
        limit.reason(),
        limit.latencyNanos() > 0 ? limit.latencyNanos() / 1e6 : null,
        limit.baselineNanos() > 0 ? limit.baselineNanos() / 1e6 : null,
        List.copyOf(moves));
  }
}
