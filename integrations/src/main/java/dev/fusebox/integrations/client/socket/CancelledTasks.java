package dev.fusebox.integrations.client.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Protects NIO channels when the agent cancels a task. Some executors, such as Reactor's
 * schedulers, then interrupt the task's thread, which would close any channel that it is using.
 * That thread has no deadline, so the agent does not know whether it is using one. So the cancel is
 * put off until the thread is seen waiting, and from then on the thread sets the interrupt aside in
 * each channel operation until the task is over.
 */
final class CancelledTasks {
  private static final long FIRST_LOOK_NANOS = MILLISECONDS.toNanos(1);
  private static final long LAST_LOOK_NANOS = MILLISECONDS.toNanos(100);

  private final Timer timer;
  private final VarHandle runner;
  private final Map<Thread, Task> running = new ConcurrentHashMap<>();

  private final class Task {
    final FutureTask<?> future;
    final Thread thread;
    private int channels;

    Task(FutureTask<?> future, Thread thread) {
      this.future = future;
      this.thread = thread;
    }

    void look(long againNanos) {
      if (!thread.equals((Thread) runner.getVolatile(future))) {
        running.remove(thread, this);
        future.cancel(false);
        return;
      }
      synchronized (this) {
        Thread.State state = thread.getState();
        if (channels == 0
            && (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)) {
          future.cancel(true);
        }
      }
      timer.after(againNanos, () -> look(Math.min(2 * againNanos, LAST_LOOK_NANOS)));
    }

    synchronized Exit enterChannel() {
      channels++;
      boolean interrupted = Thread.interrupted();
      return (returned, thrown) -> {
        leaveChannel(interrupted);
        return null;
      };
    }

    private synchronized void leaveChannel(boolean interrupted) {
      channels--;
      if (interrupted) {
        thread.interrupt();
      }
    }
  }

  CancelledTasks(Timer timer, VarHandle runner) {
    this.timer = timer;
    this.runner = runner;
  }

  /** Takes over the cancelling of a task that another thread is running. */
  @Nullable Answer cancel(FutureTask<?> future) {
    Thread thread = (Thread) runner.getVolatile(future);
    if (thread == null || thread.equals(Thread.currentThread()) || future.isDone()) {
      return null;
    }
    Task task = running.get(thread);
    if (task == null || !task.future.equals(future)) {
      Task added = new Task(future, thread);
      running.put(thread, added);
      timer.execute(() -> added.look(FIRST_LOOK_NANOS));
    }
    return Answer.returning(true);
  }

  /** What to run after a channel operation, if this thread's task has been cancelled. */
  @Nullable Exit enterChannel() {
    Task task = running.isEmpty() ? null : running.get(Thread.currentThread());
    return task == null ? null : task.enterChannel();
  }
}
