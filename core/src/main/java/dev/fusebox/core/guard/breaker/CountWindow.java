package dev.fusebox.core.guard.breaker;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A count-based sliding window: the outcomes of a breaker's last N calls.
 *
 * <p>Calls are numbered, and a success only takes a number. The ring of marks catches up with those
 * numbers when it is next needed. Once the window holds nothing but successes, another changes
 * nothing and writes nothing.
 */
final class CountWindow extends Window {
  private static final byte FAILED = 1;
  private static final byte SLOW = 2;
  private static final AtomicLongFieldUpdater<CountWindow> CALLS =
      AtomicLongFieldUpdater.newUpdater(CountWindow.class, "calls");

  private final byte[] marks;
  private volatile long calls;

  /** From this number on, the window is full of successes. */
  private volatile long cleanAt;

  /** The only success that can open the breaker is the one that makes the calls enough. */
  private volatile int minCalls;

  private long marked;
  private int failed;
  private int slow;

  CountWindow(BreakerSettings settings) {
    marks = new byte[settings.windowCalls()];
    cleanAt = marks.length;
    minCalls = settings.minCalls();
  }

  @Override
  boolean addSuccess(long now) {
    return calls < cleanAt && CALLS.incrementAndGet(this) == minCalls;
  }

  @Override
  long addBad(boolean hasFailed, boolean wasSlow, long now) {
    cleanAt = Long.MAX_VALUE;
    long number = CALLS.incrementAndGet(this);
    cleanAt = number + marks.length;
    catchUp(number);
    mark(number, (hasFailed ? FAILED : 0) | (wasSlow ? SLOW : 0));
    return number;
  }

  @Override
  void markFailed(long number, long now) {
    catchUp(calls);
    if (marked - number < marks.length) {
      mark(number, FAILED | SLOW);
    }
  }

  @Override
  WindowCounts tally(BreakerSettings settings, long now) {
    minCalls = settings.minCalls();
    catchUp(calls);
    return new WindowCounts(Math.min(marked, marks.length), failed, slow);
  }

  private void catchUp(long number) {
    for (long next = Math.max(marked, number - marks.length) + 1;
        next <= number && failed + slow > 0;
        next++) {
      mark(next, 0);
    }
    marked = number;
  }

  private void mark(long number, int mark) {
    int index = (int) (number % marks.length);
    failed += (mark & FAILED) - (marks[index] & FAILED);
    slow += ((mark & SLOW) - (marks[index] & SLOW)) / SLOW;
    marks[index] = (byte) mark;
  }
}
