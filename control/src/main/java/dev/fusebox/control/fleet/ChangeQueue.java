package dev.fusebox.control.fleet;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The changes on their way to one member. They go one at a time, in the order in which they were
 * made, so a member that was frozen ends in the same state as the others.
 */
final class ChangeQueue {
  /** The first is being sent. */
  private final Deque<Entry> entries = new ArrayDeque<>();

  private record Entry(@Nullable Change change, Runnable send) {}

  /**
   * Runs {@code send}, which must not throw, once all earlier changes have been dealt with.
   *
   * @param change null for a renewal, which replaces nothing
   */
  synchronized void add(@Nullable Change change, Runnable send, Executor threads) {
    entries.add(new Entry(change, send));
    if (entries.size() == 1) {
      threads.execute(this::sendAll);
    }
  }

  /** Whether a change that is waiting ends the fault that this one starts. */
  synchronized boolean holdsEndOf(Change fault) {
    return entries.stream()
        .anyMatch(entry -> entry.change != null && entry.change.endsFault(fault));
  }

  private void sendAll() {
    for (Entry entry = first(); entry != null; entry = next()) {
      entry.send.run();
    }
  }

  private synchronized @Nullable Entry first() {
    return entries.peek();
  }

  private synchronized @Nullable Entry next() {
    entries.remove();
    return entries.peek();
  }
}
