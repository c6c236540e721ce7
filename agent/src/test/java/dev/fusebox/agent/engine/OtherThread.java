package dev.fusebox.agent.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Runs a task on a new thread while the current one waits for it. So the task really has another
 * thread's locks, thread-locals and interrupts, and yet the order of events is fixed.
 */
public final class OtherThread {
  private OtherThread() {}

  /** Returns the thread once it has run the task. An interrupt of the caller stays pending. */
  public static Thread run(Runnable task) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    Thread thread =
        new Thread(
            null,
            () -> {
              try {
                task.run();
                done.complete(null);
              } catch (Throwable thrown) {
                done.completeExceptionally(thrown);
              }
            },
            "other",
            0,
            false);
    thread.setDaemon(true);
    thread.start();
    try {
      done.orTimeout(60, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw new AssertionError(
          "a task on another thread failed, or waits for the thread that began it", e.getCause());
    }
    return thread;
  }
}
