package dev.fusebox.integrations.concurrent;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import java.util.ArrayDeque;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The contexts of tasks that have been submitted and have not run yet. One task object may be
 * submitted many times, and then each of its runs takes one context, the oldest first.
 */
public final class PendingContexts {
  /** A pool may drop a task without a word, and one that is used again would collect contexts. */
  private static final int MAX_FOR_ONE_TASK = 10_000;

  private static final int FIRST_SWEEP = 1_024;

  private final Attachments<Object, Submissions> tasks = new Attachments<>();
  private int sweepAt = FIRST_SWEEP;

  /** Once it is empty it has left the table, and takes no more contexts. */
  private static final class Submissions {
    final ArrayDeque<RequestContext> contexts = new ArrayDeque<>(1);

    Submissions(RequestContext first) {
      contexts.add(first);
    }
  }

  /** Runs a hooked method in a context, if there is one. */
  static @Nullable Exit runIn(@Nullable RequestContext context) {
    return context == null ? null : Exit.closing(context.enter());
  }

  /** Runs a hooked method outside the thread's request. */
  public static @Nullable Exit hide() {
    return RequestContext.current() == null ? null : runIn(RequestContext.NONE);
  }

  /** Keeps a context for the task's next run. Does nothing if either is null. */
  public void add(@Nullable Object task, @Nullable RequestContext context) {
    if (task == null || context == null) {
      return;
    }
    Submissions fresh = new Submissions(context);
    Submissions known = tasks.attach(task, fresh);
    while (known != fresh && !append(known, context)) {
      known = tasks.attach(task, fresh);
    }
    if (tasks.size() >= sweepAt) {
      sweep();
    }
  }

  private static boolean append(Submissions known, RequestContext context) {
    synchronized (known) {
      if (known.contexts.size() == MAX_FOR_ONE_TASK) {
        known.contexts.remove();
      }
      return !known.contexts.isEmpty() && known.contexts.add(context);
    }
  }

  /** The context for the task's next run, which stays in the table. */
  public @Nullable RequestContext peek(Object task) {
    Submissions known = find(task);
    if (known == null) {
      return null;
    }
    synchronized (known) {
      return known.contexts.peek();
    }
  }

  /** The context for a run that is starting. */
  public @Nullable RequestContext take(Object task) {
    Submissions known = find(task);
    if (known == null) {
      return null;
    }
    synchronized (known) {
      RequestContext context = known.contexts.poll();
      if (context != null && known.contexts.isEmpty()) {
        tasks.remove(task);
      }
      return context;
    }
  }

  /** Takes back a submission that will not run. */
  void withdraw(Object task, @Nullable RequestContext context) {
    Submissions known = context == null ? null : find(task);
    if (known != null) {
      synchronized (known) {
        if (known.contexts.removeLastOccurrence(context) && known.contexts.isEmpty()) {
          tasks.remove(task);
        }
      }
    }
  }

  private @Nullable Submissions find(Object task) {
    return tasks.size() == 0 ? null : tasks.get(task);
  }

  /**
   * Drops the contexts of tasks that will never run. The collector cannot do it alone, because a
   * request may refer to its own task.
   */
  private void sweep() {
    sweepAt = Integer.MAX_VALUE;
    try {
      for (Object task : tasks.keys()) {
        // Only the JDK's own futures are asked, so that none of the application's code runs here.
        boolean done =
            task.getClass().getClassLoader() == null
                && task instanceof Future<?> future
                && future.isDone();
        RequestContext next = peek(task);
        if (next != null && (done || next.hasExpired())) {
          withdraw(task, next);
        }
      }
    } finally {
      sweepAt = Math.max(FIRST_SWEEP, tasks.size() * 2);
    }
  }
}
