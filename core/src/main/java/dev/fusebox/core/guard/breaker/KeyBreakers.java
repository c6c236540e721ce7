package dev.fusebox.core.guard.breaker;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.core.guard.key.KeyState;
import dev.fusebox.core.guard.key.KeyTable;
import dev.fusebox.core.guard.key.Keys;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A breaker for each key. One that is refusing calls is never dropped for the sake of a new key.
 *
 * <p>The listener hears only of changes in the worst state of any key, and never of which key. So
 * no secret is logged, and an outage of ten thousand keys does not push all else out of the log.
 */
final class KeyBreakers extends KeyTable<KeyBreakers.Entry> {
  /** A key is forgotten once it has had no call for this long, beyond its window and open time. */
  private static final long IDLE_NANOS = 600_000_000_000L;

  /** How far behind a key's note of its last call may be, so that most calls write nothing. */
  private static final long GRAIN_NANOS = 1_000_000;

  private final Breaker.Listener listener;
  private final LongPredicate wasPausedAt;
  private volatile BreakerSettings settings;
  private volatile int maxKeys;

  /** The key of a recent call, which stands for all while they are closed. */
  private volatile @Nullable Entry recent;

  // Guarded by the monitor.
  private final Set<Entry> open = new LinkedHashSet<>();
  private final Set<Entry> halfOpen = new LinkedHashSet<>();
  private boolean closed;

  /** One key's breaker. */
  final class Entry implements KeyState {
    private final Breaker breaker;
    private volatile long calledAt;

    /** Calls in flight may still report to it. Guarded by the table's monitor. */
    private boolean dropped;

    Entry(long now) {
      breaker =
          new Breaker(settings, (from, to, reason) -> changed(this, reason), wasPausedAt, now);
      calledAt = now;
    }

    /** The calls in its window that count against it. */
    @Override
    public double used(long now) {
      WindowCounts tally = breaker.tally(now);
      return (double) Math.max(tally.failed(), tally.slow());
    }

    @Override
    public long lastUsed() {
      return calledAt;
    }

    @Override
    public boolean dropFrom(Map<Object, ?> table, Object key, double mostUsed, long now) {
      if (used(now) > mostUsed || !table.remove(key, this)) {
        return false;
      }
      synchronized (KeyBreakers.this) {
        dropped = true;
        changed(this, "its calls have stopped, so it was forgotten");
      }
      return true;
    }
  }

  KeyBreakers(
      BreakerSettings settings, int maxKeys, Breaker.Listener listener, LongPredicate wasPausedAt) {
    this.settings = settings;
    this.maxKeys = maxKeys;
    this.listener = listener;
    this.wasPausedAt = wasPausedAt;
  }

  Breaker of(@Nullable Object argument, long now) {
    Object key = Keys.of(argument);
    Entry entry = own(key);
    if (entry == null) {
      entry = obtain(key, now);
      // A change of settings may have passed it by while it was being made.
      entry.breaker.update(settings, now);
      recent = entry;
    }
    if (now - entry.calledAt > GRAIN_NANOS) {
      entry.calledAt = now;
      recent = entry;
    }
    return entry.breaker;
  }

  @Nullable Breaker peek(@Nullable Object argument) {
    Entry entry = find(Keys.of(argument));
    return entry == null ? null : entry.breaker;
  }

  void update(BreakerSettings changed, int most, long now) {
    maxKeys = most;
    if (!changed.equals(settings)) {
      settings = changed;
      forEach((entry, replace) -> entry.breaker.update(changed, now));
    }
  }

  @Override
  protected int maxKeys() {
    return maxKeys;
  }

  /** A shared breaker's failures may have been other keys', so they are not inherited. */
  @Override
  protected Entry create(@Nullable Entry sharedBefore, long now) {
    return new Entry(now);
  }

  @Override
  protected boolean mayEvict(Entry entry, long now) {
    return entry.breaker.state(now) != BreakerState.HALF_OPEN && !entry.breaker.wouldRefuse(now);
  }

  @Override
  protected double sweepsUpTo(Entry entry, boolean crowded, long now) {
    BreakerSettings rules = settings;
    long keptNanos = IDLE_NANOS + Math.max(rules.maxOpenNanos(), rules.windowNanos());
    return now - entry.calledAt >= keptNanos ? Double.MAX_VALUE : -1;
  }

  /** Two threads' changes of one breaker may be heard out of order, so its state is read again. */
  private synchronized void changed(Entry entry, String reason) {
    BreakerState before = worstState();
    BreakerState state = closed || entry.dropped ? BreakerState.CLOSED : entry.breaker.lastState();
    open.remove(entry);
    halfOpen.remove(entry);
    if (state != BreakerState.CLOSED) {
      (state == BreakerState.OPEN ? open : halfOpen).add(entry);
    }
    announce(before, "for one key, " + reason);
  }

  private void announce(BreakerState before, String reason) {
    if (worstState() != before) {
      listener.changed(before, worstState(), reason);
    }
  }

  /** Takes the table out of use. */
  synchronized void close() {
    BreakerState before = worstState();
    closed = true;
    open.clear();
    halfOpen.clear();
    announce(before, "its keys were forgotten");
  }

  synchronized BreakerState worstState() {
    return !open.isEmpty()
        ? BreakerState.OPEN
        : halfOpen.isEmpty() ? BreakerState.CLOSED : BreakerState.HALF_OPEN;
  }

  /** A breaker in the {@link #worstState}; null if there has been no call. */
  synchronized @Nullable Breaker worst() {
    Set<Entry> worst = open.isEmpty() ? halfOpen : open;
    Entry entry = worst.isEmpty() ? recent : worst.iterator().next();
    return entry == null || entry.dropped ? null : entry.breaker;
  }

  synchronized BreakerStats.Keys stats(String per) {
    return new BreakerStats.Keys(per, size(), (long) open.size() + halfOpen.size(), overflowed());
  }
}
