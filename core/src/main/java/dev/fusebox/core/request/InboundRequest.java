package dev.fusebox.core.request;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request that this service is answering. Any thread may use it, also after the answer has been
 * sent. A server's hook makes one, enters its {@link #context}, and calls {@link #end} when the
 * answer is complete.
 */
public class InboundRequest {
  private final Map<String, String> headers;
  private final @Nullable Object mark;
  final RequestWiring wiring = new RequestWiring();
  private final RequestContext context = new RequestContext(this);

  private volatile @Nullable DependencyFailure lastFailure;
  private volatile boolean degraded;
  private volatile @Nullable Long timedOutAt;

  /** Starts a request. The source is read only within this constructor. */
  public InboundRequest(HeldHeaders.Source source) {
    headers = HeldHeaders.copy(source);
    mark = HeldHeaders.mark(headers);
  }

  /** The request that this thread is working for. */
  public static @Nullable InboundRequest current() {
    RequestContext context = RequestContext.current();
    return context == null ? null : context.request();
  }

  /** The context of work that the route's own code does. */
  public final RequestContext context() {
    return context;
  }

  /** A header's value, if a fault was held to that header when the request started. */
  public final @Nullable String header(String name) {
    return headers.get(name);
  }

  /** The route's target, once the server has found it. */
  public final @Nullable CallGraphNode route() {
    return wiring.route();
  }

  /** Names the route. A framework may replace the one that its server named, until the end. */
  public final void route(CallGraphNode target) {
    wiring.route(target);
  }

  /** What sets a tester's request apart from other requests. Null for an ordinary request. */
  public final @Nullable Object mark() {
    return mark;
  }

  /** The latest call that failed by itself, unless it was to a dependency that answered since. */
  public final @Nullable DependencyFailure lastFailure() {
    return lastFailure;
  }

  public final synchronized void failedBy(DependencyFailure failure) {
    lastFailure = failure;
  }

  /** Notes a call that succeeded, so that a failure which a retry has mended is blamed no more. */
  public final void answeredBy(CallGraphNode dependency) {
    if (lastFailure != null) {
      synchronized (this) {
        DependencyFailure failure = lastFailure;
        if (failure != null && failure.dependency() == dependency) {
          lastFailure = null;
        }
      }
    }
  }

  /** Notes that a timeout is about to cancel asynchronous work for this request. */
  public final void timingOut(long now) {
    timedOutAt = now;
  }

  /** When {@link #timingOut} was last said, if ever. */
  public final @Nullable Long timedOutAt() {
    return timedOutAt;
  }

  /** Whether a fallback or a stale value has gone into the answer. */
  public final boolean isDegraded() {
    return degraded;
  }

  /** Notes that a fallback or a stale value went into the answer. */
  public final synchronized void markDegraded() {
    if (!degraded) {
      degraded = true;
      onDegraded();
    }
  }

  /**
   * Runs once, on any thread and under this object's lock, when the first fallback answers. That
   * may be after the server has reused its response.
   */
  protected void onDegraded() {}

  /**
   * Lets this stand for the next request to its route too, which then costs nothing. Only the
   * thread that will end it may say so, and only while neither request is sampled or marked.
   */
  public final void standForNext() {
    wiring.addRun();
  }

  /** Notes that the answer is complete. Only the first call counts. */
  public final void end() {
    wiring.end();
  }

  /** As {@link #end()}, under a route that may be known only now, when it is too late to sample. */
  public final void end(CallGraphNode finalRoute) {
    wiring.end(finalRoute);
  }

  /** When the answer was complete, by {@link System#nanoTime}. Ask {@link #hasEnded} first. */
  public final long endedAt() {
    return wiring.endedAt();
  }

  public final boolean hasEnded() {
    return wiring.hasEnded();
  }
}
