package dev.fusebox.core.time;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;

/**
 * The recent times at which the JVM stood still: for a collection, a debugger, a stop signal or a
 * frozen container. One thread beats often, and a long gap between two beats is a pause.
 */
final class Pauses {
  /** The longest that the beating thread may sleep. */
  static final long BEAT_NANOS = MILLISECONDS.toNanos(100);

  /** A shorter gap may be no more than a busy machine. */
  private static final long GAP_NANOS = MILLISECONDS.toNanos(400);

  private static final int KEPT = 16;

  private record Pause(long from, long to) {
    /** Calls need a moment after a pause to take the replies that came during it. */
    boolean covers(long time) {
      return time - from >= 0 && time - to <= BEAT_NANOS;
    }
  }

  private volatile List<Pause> recent = List.of();
  private volatile long lastBeat;

  Pauses(long now) {
    lastBeat = now;
  }

  void beat(long now) {
    if (now - lastBeat > GAP_NANOS) {
      try {
        List<Pause> kept = new ArrayList<>(recent.subList(0, Math.min(recent.size(), KEPT - 1)));
        kept.add(0, new Pause(lastBeat, now));
        recent = kept;
      } catch (OutOfMemoryError full) {
        // This pause goes unnoted, and the timer's thread lives on.
      }
    }
    lastBeat = now;
  }

  /** The thread that asks may have woken before the one that beats, so it looks at the gap too. */
  boolean cover(long time, long now) {
    long beat = lastBeat;
    return (now - beat > GAP_NANOS && time - beat >= 0)
        || recent.stream().anyMatch(pause -> pause.covers(time));
  }
}
