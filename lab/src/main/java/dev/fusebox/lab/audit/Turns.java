package dev.fusebox.lab.audit;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets experiments run one after another, so that what one breaks is not blamed on the next. One
 * that is slow, and so is mostly waiting, keeps its turn only for a slice of time.
 */
final class Turns {
  private final ReentrantLock queue = new ReentrantLock(true);
  private CompletableFuture<Boolean> ended = CompletableFuture.completedFuture(true);
  private long sliceEnd;

  /** Runs work in its turn. */
  <T> T take(long sliceMillis, Supplier<T> work) {
    CompletableFuture<Boolean> own = new CompletableFuture<>();
    queue.lock();
    try {
      Session.await(ended, Math.max(0, (sliceEnd - System.nanoTime()) / 1_000_000));
      ended = own;
      sliceEnd = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(sliceMillis);
    } finally {
      queue.unlock();
    }
    try {
      return work.get();
    } finally {
      own.complete(true);
    }
  }
}
