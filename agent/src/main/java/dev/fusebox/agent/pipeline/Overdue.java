package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.breaker.Permit;
import dev.fusebox.agent.time.Alarm;
import dev.fusebox.agent.time.Clock;
import dev.fusebox.agent.time.Timer;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Tells a breaker that a call is slow while it is still running, so that a hang opens it. */
final class Overdue extends Alarm {
  private static final AtomicReferenceFieldUpdater<Overdue, Permit> PERMIT =
      AtomicReferenceFieldUpdater.newUpdater(Overdue.class, Permit.class, "permit");

  /** Whoever swaps this for null may report on it. The alarm then puts its successor back. */
  @SuppressWarnings("UnusedVariable") // It is read through the updater.
  private volatile @Nullable Permit permit;

  private final Clock clock;
  private final long slowAt;

  Overdue(Permit permit, Clock clock, long slowAt) {
    this.clock = clock;
    this.slowAt = slowAt;
    this.permit = permit;
  }

  @Override
  public void ring(long now) {
    Permit running = clock.wasPausedAt(slowAt) ? null : PERMIT.getAndSet(this, null);
    if (running != null) {
      try {
        running = running.overdue(now);
      } finally {
        permit = running;
      }
    }
  }

  /** Stops the alarm, and gives the permit that takes the call's verdict. */
  @SuppressWarnings("ThreadPriorityCheck") // It waits out a few instructions of the timer's.
  Permit end(Timer timer) {
    timer.disarm(this);
    Permit taken;
    while ((taken = PERMIT.getAndSet(this, null)) == null) {
      Thread.yield();
    }
    return taken;
  }
}
