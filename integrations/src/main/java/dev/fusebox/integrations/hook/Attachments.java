package dev.fusebox.integrations.hook;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Attaches the agent's state to a library's objects, since a hook cannot add a field to them. It is
 * a concurrent map with weak keys, compared by identity. Reading takes no lock. A value must not
 * refer to its key, or neither is ever freed.
 */
public final class Attachments<K, V> {
  private final ConcurrentHashMap<Object, V> values = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  public @Nullable V get(K key) {
    return values.get(new Probe(key));
  }

  /** Attaches a value in place of any other. */
  public void put(K key, V value) {
    expunge();
    values.put(new Key(key, collected), value);
  }

  /** Attaches a value unless there is one, and returns whichever is now attached. */
  public V attach(K key, V value) {
    expunge();
    V present = values.putIfAbsent(new Key(key, collected), value);
    return present == null ? value : present;
  }

  public @Nullable V remove(K key) {
    return values.remove(new Probe(key));
  }

  /** The number of keys, which may include some that have been collected. */
  public int size() {
    return values.size();
  }

  /** A copy of the keys that have not been collected. */
  public List<Object> keys() {
    List<Object> keys = new ArrayList<>();
    for (Object reference : values.keySet()) {
      Object key = ((Key) reference).get();
      if (key != null) {
        keys.add(key);
      }
    }
    return keys;
  }

  private void expunge() {
    for (Object key = collected.poll(); key != null; key = collected.poll()) {
      values.remove(key);
    }
  }

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object key, ReferenceQueue<Object> queue) {
      super(key, queue);
      hash = System.identityHashCode(key);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object key = get();
      return other == this || (key != null && other instanceof Key that && that.refersTo(key));
    }
  }

  /** Looks up a key without making a weak reference. */
  private static final class Probe {
    private final Object key;

    Probe(Object key) {
      this.key = key;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that && that.refersTo(key);
    }
  }
}
