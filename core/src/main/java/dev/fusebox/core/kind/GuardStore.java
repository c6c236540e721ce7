package dev.fusebox.core.kind;

import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.time.Timer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of every guard, by key, and the methods that use it. State is dropped when the last of
 * them has left. Chains are built under its lock.
 */
public final class GuardStore {
  private final Timer timer;
  private final List<Object> services;
  private final Map<String, Entry> entries = new ConcurrentHashMap<>();
  private final Map<MethodAccess, Set<String>> keysInUse = new HashMap<>();

  /** One guard's state, which is null until the first user has made it. */
  static final class Entry {
    final Set<MethodAccess> users = ConcurrentHashMap.newKeySet();
    volatile @Nullable GuardState state;
  }

  /**
   * An empty store.
   *
   * @param services the parts of the agent that guards may ask for by their class. Those that are a
   *     {@link GuardState} are swept and reset with the guards
   */
  public GuardStore(Timer timer, Object... services) {
    this.timer = timer;
    this.services = List.of(services);
  }

  /** A store with no state, whose guards get one service in place of this store's of that class. */
  GuardStore emptyCopy(Object service) {
    return new GuardStore(timer, Stream.concat(Stream.of(service), services.stream()).toArray());
  }

  Timer timer() {
    return timer;
  }

  <S> S service(Class<S> type) {
    for (Object service : services) {
      if (type.isInstance(service)) {
        return type.cast(service);
      }
    }
    throw new IllegalStateException("the agent has no " + type.getName());
  }

  Entry join(String key, MethodAccess method) {
    Entry entry = entries.get(key);
    if (entry == null) {
      entry = new Entry();
      entries.put(key, entry);
    }
    entry.users.add(method);
    return entry;
  }

  /** Lets go of all the state that a method uses, except for these keys. */
  public synchronized void keepOnly(MethodAccess method, Set<String> keys) {
    Set<String> before = keys.isEmpty() ? keysInUse.remove(method) : keysInUse.put(method, keys);
    for (String key : before == null ? Set.<String>of() : before) {
      Entry entry = keys.contains(key) ? null : entries.get(key);
      if (entry != null) {
        leave(key, entry, method);
      }
    }
  }

  private void leave(String key, Entry entry, MethodAccess method) {
    GuardState state = entry.state;
    entry.users.remove(method);
    if (state != null) {
      state.leftBy(method);
    }
    if (entry.users.isEmpty()) {
      entries.remove(key);
      if (state != null) {
        state.close();
      }
    }
  }

  /** Has every guard forget what has expired. */
  public void sweep(long now) {
    states().forEach(state -> state.sweep(now));
  }

  /** Returns every guard to its starting state. */
  public void reset(long now) {
    states().forEach(state -> state.reset(now));
  }

  private Stream<GuardState> states() {
    return Stream.concat(
        ownStates(),
        services.stream().filter(GuardState.class::isInstance).map(GuardState.class::cast));
  }

  /** The state of the guards, without that of the services. */
  Stream<GuardState> ownStates() {
    return entries.values().stream().map(entry -> entry.state).filter(Objects::nonNull);
  }
}
