package dev.fusebox.core.guard.breaker;

import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Clock;
import dev.fusebox.core.time.Timer;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Tells a breaker that a call is slow while it is still running, so that a hang opens it. */
final class SlowCallAlarm extends Alarm {
  private static final AtomicReferenceFieldUpdater<SlowCallAlarm, BreakerPermit> PERMIT =
      AtomicReferenceFieldUpdater.newUpdater(SlowCallAlarm.class, BreakerPermit.class, "permit");

  /** Whoever swaps this for null may report on it. The alarm then puts its successor back. */
  @SuppressWarnings("UnusedVariable") // It is read through the updater.
  private volatile @Nullable BreakerPermit permit;

  private final Clock clock;
  private final long slowAt;

  SlowCallAlarm(BreakerPermit permit, Clock clock, long slowAt) {
    this.clock = clock;
    this.slowAt = slowAt;
    this.permit = permit;
  }

  @Override
  public void ring(long now) {
    BreakerPermit running = clock.wasPausedAt(slowAt) ? null : PERMIT.getAndSet(this, null);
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
  BreakerPermit end(Timer timer) {
    timer.disarm(this);
    BreakerPermit taken;
    while ((taken = PERMIT.getAndSet(this, null)) == null) {
      Thread.yield();
    }
    return taken;
  }
}
