package dev.fusebox.dashboard;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A drill or an audit on a thread of its own, and what it has said so far. */
abstract class Job<R> {
  private static final int MAX_LINES = 50;
  private static final long STOP_MILLIS = 5_000;

  final String id = UUID.randomUUID().toString();
  final long startedAt = System.currentTimeMillis();

  /** {@code drill} or {@code audit}, for messages. */
  final String noun;

  private final Thread thread;
  private final Deque<String> progress = new ArrayDeque<>();
  private @Nullable R result;
  private @Nullable String breakdown;
  private boolean cancelled;

  /** Nothing runs until {@link #start}. */
  Job(String noun, Instance instance) {
    this.noun = noun;
    thread = new DaemonThreads(noun).newThread(() -> play(instance));
  }

  /** Does the work, on the job's thread. */
  abstract R run(Instance instance) throws InterruptedException;

  /** Makes {@link #run} end soon. Any thread may call it. */
  abstract void stop();

  final void start() {
    thread.start();
  }

  final synchronized boolean isRunning() {
    return result == null && breakdown == null;
  }

  /** Returns once its faults and settings are lifted, or after a few seconds. */
  final void cancel() {
    synchronized (this) {
      cancelled |= isRunning();
    }
    stop();
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  final synchronized boolean isCancelled() {
    return cancelled;
  }

  final synchronized List<String> progress() {
    return List.copyOf(progress);
  }

  final synchronized @Nullable R result() {
    return result;
  }

  /** The result, for a report. */
  final synchronized R finished() {
    if (result == null) {
      throw new NotFoundException("this " + noun + " has no report" + (isRunning() ? " yet" : ""));
    }
    return result;
  }

  /** Why it ended with no result; null if it did not. */
  final synchronized @Nullable String breakdown() {
    return breakdown;
  }

  final synchronized void hear(String line) {
    progress.add(line);
    if (progress.size() > MAX_LINES) {
      progress.remove();
    }
  }

  private void play(Instance instance) {
    try {
      R ended = run(instance);
      synchronized (this) {
        result = ended;
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      // It must reach the page, not the application's handler of uncaught exceptions.
      synchronized (this) {
        breakdown = "The " + noun + " broke down: " + e;
      }
    }
  }
}
