package dev.fusebox.core.guard.key;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A guard's state for each key, in bounded memory. Its keys come from {@link Keys#of}.
 *
 * <p>A sweep drops the states that have expired. In a full table {@link Eviction} makes room for a
 * new key. If it cannot, new keys share a fixed set of states by their hash.
 */
public abstract class KeyTable<S extends KeyState> {
  /** The most states that a table has beside those of its {@link #maxKeys}. */
  public static final int SHARED_STATES = 4096;

  private static final int KEYS_PER_SWEEP = 200_000;

  private final ConcurrentHashMap<Object, S> own = new ConcurrentHashMap<>();
  private final ConcurrentHashMap<Object, S> shared = new ConcurrentHashMap<>();
  private final Eviction<S> eviction = new Eviction<>(own);
  private final AtomicInteger size = new AtomicInteger();
  private final LongAdder overflowed = new LongAdder();
  private final Object[] locks = new Object[32];
  private @Nullable Iterator<Map.Entry<Object, S>> unswept;
  private int sizeAfterSweep;

  protected KeyTable() {
    for (int i = 0; i < locks.length; i++) {
      locks[i] = new Object();
    }
  }

  /** How many keys may have a state of their own. */
  protected abstract int maxKeys();

  /**
   * Makes a state.
   *
   * @param sharedBefore what the key has shared with others until now, if anything
   */
  protected abstract S create(@Nullable S sharedBefore, long now);

  /** Whether a state may be dropped for the sake of a new key. One that refuses calls may not. */
  protected abstract boolean mayEvict(S state, long now);

  /**
   * How much may be {@linkplain KeyState#used used} of a state for a sweep to drop it; negative to
   * keep it.
   *
   * @param crowded whether its place is wanted
   */
  protected abstract double sweepsUpTo(S state, boolean crowded, long now);

  /** The key's own state, if it has one. */
  protected final @Nullable S own(Object key) {
    return own.get(key);
  }

  /** The state that judges the key at present, if any. */
  protected final @Nullable S find(Object key) {
    S state = own.get(key);
    return state != null ? state : shared.get(sharedPlace(key));
  }

  /** While a thread holds this, no other gives the key a state. */
  protected final Object lockOf(Object key) {
    return locks[sharedPlace(key) % locks.length];
  }

  /** The key's own state, which is made if there is room or room can be made; or a shared one. */
  protected final S obtain(Object key, long now) {
    synchronized (lockOf(key)) {
      S state = own.get(key);
      if (state != null) {
        return state;
      } else if (takePlace(now)) {
        S added = create(shared.isEmpty() ? null : shared.get(sharedPlace(key)), now);
        own.put(Keys.toKeep(key), added);
        return added;
      }
      overflowed.increment();
      return shared.computeIfAbsent(sharedPlace(key), place -> create(null, now));
    }
  }

  private boolean takePlace(long now) {
    while (true) {
      int count = size.get();
      if (count >= maxKeys()) {
        int dropped = eviction.dropSome(state -> mayEvict(state, now), now);
        if (dropped > 0) {
          // The new key has one of their places, even if maxKeys has been lowered meanwhile.
          size.addAndGet(1 - dropped);
        }
        return dropped > 0;
      }
      if (size.compareAndSet(count, count + 1)) {
        return true;
      }
    }
  }

  private static int sharedPlace(Object key) {
    return ((key.hashCode() * 0x9E3779B9) >>> 16) % SHARED_STATES;
  }

  /** Puts a successor in the place of a key's state, be that its own or a shared one. */
  protected final void replace(Object key, S state, S successor) {
    if (!own.replace(key, state, successor)) {
      shared.replace(sharedPlace(key), state, successor);
    }
  }

  /** Gives the action each state, with the way to put a successor in its place. */
  protected final void forEach(BiConsumer<S, Consumer<S>> action) {
    for (Map<Object, S> table : List.of(own, shared)) {
      table.forEach((key, state) -> action.accept(state, next -> table.replace(key, state, next)));
    }
  }

  /**
   * Drops the states that have expired. A large table takes several sweeps. One thread at a time.
   */
  public void sweep(long now) {
    int count = size.get();
    int growth = Math.max(0, count - sizeAfterSweep);
    boolean crowded = !shared.isEmpty() || count + 2L * growth >= maxKeys();
    Iterator<Map.Entry<Object, S>> entries = unswept == null ? own.entrySet().iterator() : unswept;
    for (int i = 0; i < KEYS_PER_SWEEP && entries.hasNext(); i++) {
      Map.Entry<Object, S> entry = entries.next();
      if (sweep(own, entry.getKey(), entry.getValue(), crowded, now)) {
        size.decrementAndGet();
      }
    }
    unswept = entries.hasNext() ? entries : null;
    sizeAfterSweep = size.get();
    shared.forEach((place, state) -> sweep(shared, place, state, true, now));
    eviction.resume();
    if (!crowded || sizeAfterSweep == 0) {
      eviction.rewind();
    }
  }

  private boolean sweep(Map<Object, S> table, Object key, S state, boolean crowded, long now) {
    double mostUsed = sweepsUpTo(state, crowded, now);
    return mostUsed >= 0 && state.dropFrom(table, key, mostUsed, now);
  }

  /** The keys that have a state of their own. */
  public final int size() {
    return size.get();
  }

  /** The calls that were judged by a shared state, because the table was full. */
  public final long overflowed() {
    return overflowed.sum();
  }
}
