package dev.fusebox.agent.engine;

import dev.fusebox.control.Event;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.core.AgentThread;
import dev.fusebox.core.metrics.EventLog;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread that does a job ten times a second, at a fixed rate, and skips the turns that it misses.
 * It outlives any failure of the job, even a full heap: handling one allocates nothing, and the
 * failure is logged on a later turn.
 */
abstract class Ticker implements Runnable {
  private static final long PERIOD_NANOS = 100_000_000;
  private static final long LOG_EVERY_TURNS = 600;

  private final Thread thread;
  private final EventLog events;
  private volatile boolean stopped;

  /** The failure of the latest turn, or null if that went well. */
  private volatile @Nullable Throwable failure;

  private long nextTurnToLog;

  Ticker(String job, EventLog events) {
    this.thread = new AgentThread(job, this);
    this.events = events;
  }

  /**
   * Does the job once.
   *
   * @param turn counts up from 1
   */
  abstract void tick(long turn, long now);

  final void start() {
    thread.start();
  }

  @Override
  public final void run() {
    long due = System.nanoTime() + PERIOD_NANOS;
    for (long turn = 1; !stopped; ) {
      long now = System.nanoTime();
      if (due - now > 0) {
        LockSupport.parkNanos(due - now);
        Thread.interrupted();
        continue;
      }
      due += ((now - due) / PERIOD_NANOS + 1) * PERIOD_NANOS;
      try {
        logFailure(turn);
        tick(turn, now);
        failure = null;
      } catch (Throwable e) {
        failure = e;
      }
      turn++;
    }
  }

  private void logFailure(long turn) {
    if (failure != null && turn >= nextTurnToLog) {
      try {
        events.add(null, Event.Type.PROBLEM, problems().get(0).message());
        nextTurnToLog = turn + LOG_EVERY_TURNS;
      } catch (Throwable stillNoMemory) {
        // The job matters more than the report of its failure.
      }
    }
  }

  /** One problem for as long as the job keeps failing, and otherwise none. */
  List<Problem> problems() {
    Throwable latest = failure;
    if (latest == null) {
      return List.of();
    }
    String name = thread.getName();
    return List.of(
        new Problem(Problem.Kind.AGENT, name, name + " failed, and tries again: " + latest));
  }

  final void stop() {
    stopped = true;
    LockSupport.unpark(thread);
  }
}
