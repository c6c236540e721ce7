package dev.fusebox.core.guard.switchable;

import dev.fusebox.control.Lease;
import dev.fusebox.core.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * A value that can be set for good or for a time. A timed value lies on top of the lasting one,
 * which applies again the moment that the lease is over. Anybody may read it; changes come one at a
 * time.
 */
final class LeasedValue<T> {
  record Entry<T>(T value, Lease lease, @Nullable String note) {}

  private final Clock clock;
  private volatile Entry<T> lasting;
  private volatile Entry<T> latest;

  LeasedValue(T initial, Clock clock) {
    this.clock = clock;
    lasting = new Entry<>(initial, Lease.NONE, null);
    latest = lasting;
  }

  /** What is in force. Calls ask this, so it reads the clock only while there is a lease. */
  Entry<T> current() {
    Entry<T> entry = latest;
    return entry.lease.isTimed() && entry.lease.isOver(clock.nanoTime()) ? lasting : entry;
  }

  T value() {
    return current().value;
  }

  /** Sets the value. False if that only renews a lease. */
  boolean set(T value, Lease lease, @Nullable String note) {
    Entry<T> before = current();
    Entry<T> entry = new Entry<>(value, lease, note);
    if (!lease.isTimed()) {
      lasting = entry;
    }
    latest = entry;
    return !(lease.isTimed() && before.lease.isTimed() && before.value.equals(value));
  }

  /** Forgets a timed value whose lease is over, and says whether there was one. */
  boolean clearExpired(long now) {
    boolean over = latest.lease.isOver(now);
    if (over) {
      latest = lasting;
    }
    return over;
  }
}
