package dev.fusebox.core.fault;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Tells clients about faults that take a dependency down. Other faults wait for a call, but this
 * kind also acts on connections that are idle or in the middle of one.
 */
public final class DownFaults {
  private final Set<Runnable> listeners = Collections.newSetFromMap(new WeakHashMap<>());
  private volatile List<ActiveFault> inForce = List.of();

  DownFaults() {}

  /** Whether {@link #covers} is worth asking. */
  public boolean any() {
    return !inForce.isEmpty();
  }

  /** Whether a fault has taken this dependency down. Asking counts no hit. */
  public boolean covers(FaultPoint dependency) {
    if (any()) {
      for (ActiveFault rule : inForce) {
        if (!rule.hasEnded() && rule.matcher.covers(dependency.signature(), List.of())) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Runs a task whenever such a fault has come into force. The task must not block. It is held
   * weakly, since it may belong to an application that is undeployed, so the caller must keep it.
   */
  public synchronized void onStart(Runnable listener) {
    listeners.add(listener);
  }

  void update(Collection<ActiveFault> all) {
    inForce = all.stream().filter(ActiveFault::isDown).toList();
  }

  void started() {
    listeners().forEach(Runnable::run);
  }

  private synchronized List<Runnable> listeners() {
    return List.copyOf(listeners);
  }
}
