package dev.fusebox.integrations.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Queues the events of an asynchronous reply during an injected delay, and then lets them and all
 * later ones through: in order, one at a time, and under no lock.
 */
public final class DelayedEvents {
  /** A call of the application's code, which may throw. */
  public interface Event {
    void run() throws Exception;
  }

  private final Consumer<Throwable> onFailure;
  private final Deque<Event> waiting = new ArrayDeque<>();
  private boolean open;
  private boolean shut;
  private boolean draining;

  /** The listener hears what an event throws, since the thread that runs it may be the agent's. */
  public DelayedEvents(Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
  }

  public void pass(Event event) {
    synchronized (this) {
      if (!shut) {
        waiting.add(event);
      }
    }
    drain();
  }

  /** Opens, with an event that goes before those that wait. Does nothing once shut. */
  public void open(Event first) {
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
    for (Event event = next(); event != null; event = next()) {
      try {
        event.run();
      } catch (Exception | Error e) {
        onFailure.accept(e);
      }
    }
  }

  private synchronized @Nullable Event next() {
    Event event = waiting.poll();
    draining = event != null;
    return event;
  }
}
