package dev.fusebox.core.guard.window;

import java.util.concurrent.atomic.LongAdder;

/**
 * How often something happened in the last few slices of time.
 *
 * <p>It is one running total, with a note of what the total was when each slice began. So counting
 * is a striped add, and only the first event of a slice takes the lock. An event whose time is
 * behind the newest slice counts in that slice.
 */
public final class RecentCount {
  private final LongAdder total = new LongAdder();
  private final long sliceNanos;
  private final long[] totalAtStart;
  private int newest;
  private volatile long sliceEnd;

  public RecentCount(long sliceNanos, int slices, long now) {
    this.sliceNanos = sliceNanos;
    this.totalAtStart = new long[slices];
    this.sliceEnd = now + sliceNanos;
  }

  /** Counts an event, and says whether older ones may have left the window to make room. */
  public boolean add(long now) {
    boolean moved = now - sliceEnd >= 0;
    if (moved) {
      advance(now);
    }
    total.increment();
    return moved;
  }

  /** Counts an event in the slice of an earlier time, unless that slice is gone. */
  public synchronized void addEarlier(long then, long now) {
    advance(now);
    long age = Math.max(0, (sliceEnd - 1 - then) / sliceNanos);
    if (age < totalAtStart.length) {
      total.increment();
      for (int later = 0; later < age; later++) {
        totalAtStart[index(later)]++;
      }
    }
  }

  /** The events in the slice under way and the {@code slices - 1} before it. */
  public synchronized long sum(int slices, long now) {
    advance(now);
    return total.sum() - totalAtStart[index(slices - 1)];
  }

  private int index(int age) {
    return Math.floorMod(newest - age, totalAtStart.length);
  }

  private synchronized void advance(long now) {
    long late = now - sliceEnd;
    if (late < 0) {
      return;
    }
    long passed = late / sliceNanos + 1;
    long sum = total.sum();
    for (long i = Math.min(passed, totalAtStart.length); i > 0; i--) {
      newest = index(-1);
      totalAtStart[newest] = sum;
    }
    sliceEnd = now - late % sliceNanos + sliceNanos;
  }
}
