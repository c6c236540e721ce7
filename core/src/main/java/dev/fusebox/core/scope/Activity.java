package dev.fusebox.core.scope;

import dev.fusebox.core.scope.OutboundRequest.Effect;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Records the requests that a method's body has sent, and the resources that it has opened, under
 * one {@link Deadline}. After a timeout this decides which requests the body may still send,
 * whether a retry is safe, and whether a late result should be closed. Everything is also recorded
 * for the enclosing deadlines.
 */
public final class Activity {
  /** A body returns something that it opened lately, so older resources are forgotten. */
  private static final int MAX_RESOURCES = 32;

  private final Deadline deadline;
  private final @Nullable Activity outer;
  private final Queue<Future<?>> awaited = new ConcurrentLinkedQueue<>();
  private final Set<OutboundRequest> unanswered = new HashSet<>();
  private final Deque<Resource> resources = new ArrayDeque<>(4);
  private final Set<Object> sessions = Collections.newSetFromMap(new WeakHashMap<>(2));

  /** The last request before the deadline, whose reply the body may have been reading. */
  private @Nullable OutboundRequest latest;

  private boolean borrowed;
  private boolean cutShort;
  private boolean wroteLate;
  private boolean superseded;

  /**
   * Something that the body opened or borrowed.
   *
   * @param source what lent it, if anything did
   */
  public record Resource(Object value, AutoCloseable closer, @Nullable Object source) {}

  Activity(Deadline deadline, @Nullable Activity outer) {
    this.deadline = deadline;
    this.outer = outer;
  }

  /** Notes a request, and says whether it may be sent. After the deadline only clean-up may. */
  public boolean admit(OutboundRequest request) {
    if (!deadline.expired()) {
      sent(request);
      return true;
    }
    Effect effect = request.effect();
    return effect != Effect.CREATE
        && !repeatsCutRequest(request)
        && deadline.useGrace()
        && (effect == Effect.READ || writeLate());
  }

  /** Notes a request that has yet to be answered. */
  public synchronized void sent(OutboundRequest request) {
    unanswered.add(request);
    latest = request;
    if (outer != null) {
      outer.sent(request);
    }
  }

  /** Notes, from any thread, that a request which was admitted has had its reply or has failed. */
  public synchronized void ended(OutboundRequest request, boolean answered) {
    boolean late = deadline.expired();
    if (late && !answered) {
      cutShort |= unanswered.contains(request);
    } else if (unanswered.remove(request) && late && request.effect() != Effect.READ) {
      wroteLate = true;
    }
    if (outer != null) {
      outer.ended(request, answered);
    }
  }

  private synchronized boolean repeatsCutRequest(OutboundRequest request) {
    return unanswered.stream().anyMatch(request::repeats)
        || (cutShort && latest != null && request.repeats(latest))
        || (outer != null && outer.repeatsCutRequest(request));
  }

  /** Notes that the deadline has ended a wait. */
  public synchronized void cutShort() {
    cutShort |= deadline.expired();
    if (outer != null) {
      outer.cutShort();
    }
  }

  /** Notes a write after the deadline. False if it must not be made, as a retry has begun. */
  public synchronized boolean writeLate() {
    wroteLate |= deadline.expired();
    return (outer == null || outer.writeLate()) && !superseded;
  }

  /**
   * Whether the body may be run again. If so, this run of it, which may still be going on in
   * another thread, can write no more.
   *
   * @param returned whether the body came to its end without an exception
   */
  public synchronized boolean tryRepeat(boolean returned) {
    superseded = !wroteLate && (cutShort || !returned);
    return superseded;
  }

  /**
   * Notes a request that this thread has started and may wait for with {@code join()}, which no
   * interrupt ends. It is cancelled if the thread is waiting for a future at expiry.
   */
  public void mayAwait(Future<?> request) {
    for (Future<?> old = awaited.peek(); old != null && old.isDone(); old = awaited.peek()) {
      awaited.remove();
    }
    awaited.add(request);
    if (outer != null) {
      outer.mayAwait(request);
    }
  }

  void cancelAwaited() {
    awaited.forEach(request -> request.cancel(true));
  }

  public synchronized void opened(Resource resource) {
    if (resources.size() == MAX_RESOURCES) {
      resources.removeLast();
    }
    resources.addFirst(resource);
    borrowed |= resource.source() != null;
    if (outer != null) {
      outer.opened(resource);
    }
  }

  /** Each opening or borrowing that gave the body this very object, the latest first. */
  public synchronized List<Resource> openings(Object value) {
    return resources.stream().filter(resource -> resource.value() == value).toList();
  }

  /** Whether the body has taken anything from a pool. */
  public synchronized boolean hasBorrowed() {
    return borrowed;
  }

  /** Notes a connection on which the body may have left state that it means to clean up. */
  public synchronized void used(Object session) {
    sessions.add(session);
    if (outer != null) {
      outer.used(session);
    }
  }

  public synchronized boolean hasUsed(Object session) {
    return sessions.contains(session) || (outer != null && outer.hasUsed(session));
  }
}
