package dev.fusebox.core.guard.breaker;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.core.kind.GuardState;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The state of one {@code @CircuitBreaker}: one breaker, or one for each key. With keys, the one
 * breaker judges no call unless it is forced, and then judges all of them.
 */
public final class Breakers implements GuardState {
  final Breaker overall;

  private final Breaker.Listener listener;
  private final LongPredicate wasPausedAt;
  private volatile @Nullable KeyBreakers keys;

  /** Starts with no keys. */
  Breakers(
      BreakerSettings settings, Breaker.Listener listener, LongPredicate wasPausedAt, long now) {
    this.listener = listener;
    this.wasPausedAt = wasPausedAt;
    this.overall = new Breaker(settings, listener, wasPausedAt, now);
  }

  /** The breaker for a call with this key, which is made if need be. */
  Breaker of(@Nullable Object argument, long now) {
    KeyBreakers table = judgingKeys();
    return table == null ? overall : table.of(argument, now);
  }

  /** As {@link #of}, but it leaves no trace: a key with no breaker gets one that admits it. */
  Breaker peek(@Nullable Object argument) {
    KeyBreakers table = judgingKeys();
    Breaker found = table == null ? null : table.peek(argument);
    return found == null ? overall : found;
  }

  private @Nullable KeyBreakers judgingKeys() {
    return overall.forced() ? null : keys;
  }

  /**
   * Changes the settings, and keeps the state unless keys come or go.
   *
   * @param maxKeys 0 for one breaker
   */
  synchronized void update(BreakerSettings settings, int maxKeys, long now) {
    overall.update(settings, now);
    KeyBreakers table = keys;
    if (table != null && maxKeys > 0) {
      table.update(settings, maxKeys, now);
      return;
    }
    if (maxKeys > 0 && !overall.forced()) {
      overall.reset(now);
    }
    startKeys(maxKeys);
  }

  private void startKeys(int maxKeys) {
    KeyBreakers old = keys;
    keys =
        maxKeys == 0 ? null : new KeyBreakers(overall.settings(), maxKeys, listener, wasPausedAt);
    if (old != null) {
      old.close();
    }
  }

  private void forgetKeys() {
    KeyBreakers table = keys;
    startKeys(table == null ? 0 : table.maxKeys());
  }

  /** Holds every key's calls back, or lets them all through, until {@link #reset}. */
  public synchronized void force(BreakerState state, long now) {
    forgetKeys();
    overall.force(state, now);
  }

  @Override
  public synchronized void reset(long now) {
    forgetKeys();
    overall.reset(now);
  }

  @Override
  public synchronized void sweep(long now) {
    KeyBreakers table = keys;
    if (table != null) {
      table.sweep(now);
    }
  }

  @Override
  public boolean hasRecovered(long now) {
    return state(now) == BreakerState.CLOSED;
  }

  /** With keys, the worst state of any. */
  BreakerState state(long now) {
    KeyBreakers table = judgingKeys();
    return table == null ? overall.state(now) : table.worstState();
  }

  BreakerStats stats(String per, long now) {
    KeyBreakers table = keys;
    if (table == null) {
      return overall.stats(null, now);
    }
    Breaker shown = overall.forced() ? null : table.worst();
    return (shown == null ? overall : shown).stats(table.stats(per), now);
  }
}
