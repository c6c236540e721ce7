package dev.fusebox.dashboard;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * Chooses the time between frames, so that making them takes about 1% of a core. It goes by the
 * cheapest recent frame: the others were slowed by the compiler, the collector or a busy machine.
 */
final class FrameInterval {
  static final long FASTEST_MILLIS = 1_000;
  static final long SLOWEST_MILLIS = 5_000;
  private static final int REST_PER_WORK = 120;

  /** So few cost little, whatever the clock says. */
  private static final int FEW_TARGETS = 200;

  private final long[] costsNanos = new long[3];
  private int next;

  void record(long costNanos, int targets) {
    costsNanos[next] = targets <= FEW_TARGETS ? 0 : costNanos;
    next = (next + 1) % costsNanos.length;
  }

  long intervalMillis() {
    long rest =
        TimeUnit.NANOSECONDS.toMillis(
            Arrays.stream(costsNanos).min().orElseThrow() * REST_PER_WORK);
    return Math.max(FASTEST_MILLIS, Math.min(SLOWEST_MILLIS, rest));
  }
}
