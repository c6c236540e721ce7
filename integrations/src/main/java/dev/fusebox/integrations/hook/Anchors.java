package dev.fusebox.integrations.hook;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Keeps objects alive for as long as an application's class lives, or until the agent detaches.
 *
 * <p>An object that refers to both the application and the agent would keep one of them alive if
 * the other held it strongly. So the class holds it, in a JDK collection that {@link #close}
 * empties, and the agent holds only a weak reference.
 */
public final class Anchors implements AutoCloseable {
  private final Set<ConcurrentLinkedQueue<Object>> filled =
      Collections.newSetFromMap(new WeakHashMap<>());
  private final ClassValue<ConcurrentLinkedQueue<Object>> kept =
      new ClassValue<>() {
        @Override
        protected ConcurrentLinkedQueue<Object> computeValue(Class<?> owner) {
          return new ConcurrentLinkedQueue<>();
        }
      };
  private boolean closed;

  /** Makes {@code owner} hold {@code value}. Does nothing after {@link #close}. */
  public synchronized void keep(Class<?> owner, Object value) {
    if (!closed) {
      ConcurrentLinkedQueue<Object> values = kept.get(owner);
      values.add(value);
      filled.add(values);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (ConcurrentLinkedQueue<Object> values : filled) {
      values.clear();
    }
  }
}
