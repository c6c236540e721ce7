package dev.fusebox.core.fault;

import java.util.PriorityQueue;

/**
 * The workers of a fault with a capacity, and the first-come, first-served queue before them.
 *
 * <p>Each call's service time is known when it arrives, so its turn is booked at once and the wait
 * becomes part of its delay. A caller that gives up keeps its turn, as at a real server that has
 * not noticed.
 */
final class WorkerQueue {
  private final int workers;
  private final long origin;

  /** When each busy worker will have served its last booking, counted from the origin. */
  private final PriorityQueue<Long> freeAt = new PriorityQueue<>();

  WorkerQueue(int workers, long now) {
    this.workers = workers;
    this.origin = now;
  }

  /** Books a turn, and returns the time from now until the call has been served. */
  synchronized long book(long serviceNanos, long now) {
    long arrival = now - origin;
    while (!freeAt.isEmpty() && freeAt.element() <= arrival) {
      freeAt.remove();
    }
    long start = freeAt.size() < workers ? arrival : freeAt.remove();
    long delay = Math.min(start - arrival + serviceNanos, ActiveFault.HANG_NANOS);
    freeAt.add(arrival + delay);
    return delay;
  }
}
