package dev.fusebox.control;

import dev.fusebox.control.text.Durations;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How long a fault, a setting, a switch or a shedding stays in force. A lease is over once the
 * clock has passed its end, so whoever reads the thing that it covers asks {@link #isOver} and does
 * not wait for a clean-up. Leases are immutable, and times are readings of one nanosecond clock.
 */
public final class Lease {
  /** The lease of a change that lasts until it is undone. */
  public static final Lease NONE = new Lease(false, 0);

  private final boolean timed;
  private final long endsAt;

  private Lease(boolean timed, long endsAt) {
    this.timed = timed;
    this.endsAt = endsAt;
  }

  /**
   * A lease that begins now. With no length it is {@link #NONE}, and with {@link
   * Instance#ENDING_LEASE} it is over already.
   */
  public static Lease of(@Nullable Duration length, long now) {
    if (length == null) {
      return NONE;
    }
    return new Lease(
        true, length.equals(Instance.ENDING_LEASE) ? now : now + Durations.nanos(length));
  }

  /** Whether it ends by itself. */
  public boolean isTimed() {
    return timed;
  }

  public boolean isOver(long now) {
    return timed && now - endsAt >= 0;
  }

  /** What is left of it: 0 once it is over, and {@link Long#MAX_VALUE} if it has no end. */
  public long remainingNanos(long now) {
    return timed ? Math.max(0, endsAt - now) : Long.MAX_VALUE;
  }

  /** What is left of it as the API gives it: null if it has no end. */
  public @Nullable Long remainingMillis(long now) {
    return timed ? TimeUnit.NANOSECONDS.toMillis(remainingNanos(now)) : null;
  }
}
