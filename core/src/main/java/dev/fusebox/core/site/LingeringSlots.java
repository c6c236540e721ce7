package dev.fusebox.core.site;

import dev.fusebox.core.kind.GuardState;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The bulkhead slots of futures that have timed out and are still not complete. Their work may be
 * running, so they keep their slots for a while. But a future can be lost, so not for ever.
 */
public final class LingeringSlots implements GuardState {
  /** A slot returns when this many timeouts have passed since the attempt began. */
  static final int TIMEOUTS = 10;

  private final Set<Lingering> lingering = ConcurrentHashMap.newKeySet();

  /** One slot. */
  final class Lingering extends Alarm {
    private final Timer timer;
    private final Runnable release;

    private Lingering(Timer timer, Runnable release) {
      this.timer = timer;
      this.release = release;
    }

    @Override
    public void ring(long now) {
      timer.execute(this::release);
    }

    /** Frees the slot, if it is not free yet, and forgets it. */
    void release() {
      if (lingering.remove(this)) {
        timer.disarm(this);
        release.run();
      }
    }
  }

  /** Takes a slot whose attempt has just timed out. */
  Lingering add(Timer timer, long timeoutNanos, Runnable release) {
    Lingering slot = new Lingering(timer, release);
    lingering.add(slot);
    long wait = Math.min(timeoutNanos, Long.MAX_VALUE / 4 / TIMEOUTS) * (TIMEOUTS - 1);
    timer.arm(slot, timer.nanoTime() + wait);
    return slot;
  }

  @Override
  public void reset(long now) {
    lingering.forEach(Lingering::release);
  }
}
