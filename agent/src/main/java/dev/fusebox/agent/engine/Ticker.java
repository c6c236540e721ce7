package dev.fusebox.agent.engine;

import dev.fusebox.agent.Log;
import dev.fusebox.agent.time.AgentThread;
import java.util.concurrent.locks.LockSupport;

/** A thread that does a job ten times a second, at a fixed rate. Beats that it misses are lost. */
abstract class Ticker implements Runnable {
  private static final long PERIOD_NANOS = 100_000_000;

  private final Thread thread;
  private volatile boolean stopped;

  Ticker(String job) {
    thread = new AgentThread(job, this);
  }

  /**
   * Does the job once.
   *
   * @param beat counts up from 1
   */
  abstract void tick(long beat, long now);

  final void start() {
    thread.start();
  }

  @Override
  public final void run() {
    boolean warned = false;
    long due = System.nanoTime() + PERIOD_NANOS;
    for (long beat = 1; !stopped; ) {
      long now = System.nanoTime();
      if (due - now > 0) {
        LockSupport.parkNanos(due - now);
        Thread.interrupted();
        continue;
      }
      due += ((now - due) / PERIOD_NANOS + 1) * PERIOD_NANOS;
      try {
        tick(beat++, now);
      } catch (RuntimeException | Error e) {
        // Leases must go on ending, even after the application has run out of memory.
        if (!warned) {
          Log.warn(thread.getName() + " failed, and goes on: " + e);
        }
        warned = true;
      }
    }
  }

  final void stop() {
    stopped = true;
    LockSupport.unpark(thread);
  }
}
