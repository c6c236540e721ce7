package dev.fusebox.agent.client;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the events of an asynchronous reply back while a fault holds it, and then lets them and all
 * later ones through: in order, one at a time, and under no lock.
 */
public final class Gate {
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private boolean open;
  private boolean shut;
  private boolean draining;

  public void pass(Runnable event) {
    synchronized (this) {
      if (!shut) {
        waiting.add(event);
      }
    }
    drain();
  }

  /** Opens, with an event that goes before those that wait. Does nothing once shut. */
  public void open(Runnable first) {
    synchronized (this) {
      if (!shut) {
        waiting.addFirst(first);
        open = true;
      }
    }
    drain();
  }

  /** Drops every event, now and later. Returns false if it was shut already. */
  public synchronized boolean shut() {
    boolean first = !shut;
    shut = true;
    waiting.clear();
    return first;
  }

  private void drain() {
    synchronized (this) {
      if (!open || draining) {
        return;
      }
      draining = true;
    }
    for (Runnable event = next(); event != null; event = next()) {
      event.run();
    }
  }

  private synchronized @Nullable Runnable next() {
    Runnable event = waiting.poll();
    draining = event != null;
    return event;
  }
}
