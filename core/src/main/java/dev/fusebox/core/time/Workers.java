package dev.fusebox.core.time;

import dev.fusebox.core.AgentThread;
import dev.fusebox.core.Log;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run the agent's background work, which may block in the application's code.
 *
 * <p>Work is submitted to a lane, which is a queue with a few threads reserved for it. A lane with
 * more work than that borrows from {@link #SHARED} threads, and queues what is left. So the number
 * of threads does not grow with the number of calls, and a lane whose tasks block cannot stop
 * another lane, not even when they block waiting for it.
 */
final class Workers {
  static final int SHARED = 128;

  private final Semaphore shared = new Semaphore(SHARED);
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          work -> new AgentThread("worker", work));

  Executor lane(int reserved) {
    return new Lane(reserved);
  }

  /** Lets each thread end as soon as it is idle. Work is still accepted, for calls in flight. */
  void close() {
    threads.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
  }

  private final class Lane implements Executor {
    private final int reserved;
    private final Queue<Runnable> queue = new ArrayDeque<>(1);
    private int running;

    Lane(int reserved) {
      this.reserved = reserved;
    }

    @Override
    public synchronized void execute(Runnable task) {
      queue.add(task);
      addThread();
    }

    /** Gives the oldest task a thread of its own, if the lane may have one more. */
    private void addThread() {
      Runnable first = queue.peek();
      if (first == null || (running >= reserved && !shared.tryAcquire())) {
        return;
      }
      running++;
      try {
        threads.execute(() -> work(first));
        queue.remove();
      } catch (OutOfMemoryError noThread) {
        removeThread();
        // A thread that is already running will get to the task. Without one, nothing would.
        if (running == 0) {
          queue.remove();
          throw noThread;
        }
      }
    }

    private void removeThread() {
      if (--running >= reserved) {
        shared.release();
      }
    }

    private void work(Runnable first) {
      for (Runnable task = first; task != null; task = next()) {
        try {
          task.run();
        } catch (RuntimeException | Error e) {
          report(e);
        }
        // An interrupt that was meant for one task must not reach the next.
        Thread.interrupted();
      }
    }

    private void report(Throwable failure) {
      try {
        Log.warn("A background task failed: " + failure);
      } catch (RuntimeException | Error outOfMemory) {
        // The thread must go on, or its lane would count it as running for ever.
      }
    }

    private synchronized @Nullable Runnable next() {
      Runnable task = queue.poll();
      if (task == null) {
        removeThread();
      } else {
        // Another lane may have returned threads since the remaining tasks were queued.
        addThread();
      }
      return task;
    }
  }
}
