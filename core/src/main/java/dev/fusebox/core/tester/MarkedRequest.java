package dev.fusebox.core.tester;

import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.HeldHeaders;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.tester.trace.Trace;
import org.jspecify.annotations.Nullable;

/**
 * One request of a tester. A request is marked when it starts or never, and a held fault hits only
 * marked requests. So such a fault cannot fail a call that the shared guards have admitted.
 */
public final class MarkedRequest {
  private final Tester tester;
  private final SharedSlots slots = new SharedSlots();
  private final @Nullable Trace trace;

  MarkedRequest(Tester tester) {
    this.tester = tester;
    this.trace = tester.trace;
    if (trace != null) {
      trace.requestArrived();
    }
  }

  /** The marked request that this thread is working for. With no testers it costs one read. */
  public static @Nullable MarkedRequest current() {
    return HeldHeaders.any() ? of(InboundRequest.current()) : null;
  }

  /** The request's mark, if it has one and its tester is still there. */
  public static @Nullable MarkedRequest of(@Nullable InboundRequest request) {
    return request != null
            && request.mark() instanceof MarkedRequest marked
            && !marked.tester.isClosed()
        ? marked
        : null;
  }

  /** Where to count a call of a request, which may be marked or not. */
  public static Meter meter(@Nullable MarkedRequest request, Meter everybodys) {
    return request == null ? everybodys : request.tester.meter(everybodys);
  }

  /** The trace of the request that this thread is working for, if it has one. */
  public static @Nullable Trace currentTrace() {
    MarkedRequest request = current();
    return request == null ? null : request.trace;
  }

  /** Tells the request's trace, if it has one, of an exception that left its handler. */
  public static void threw(@Nullable InboundRequest request, @Nullable Throwable thrown) {
    MarkedRequest marked = thrown == null ? null : of(request);
    if (thrown != null && marked != null && marked.trace != null) {
      marked.trace.threw(thrown);
    }
  }

  /** The trace that its tester had when it arrived. */
  public @Nullable Trace trace() {
    return trace;
  }

  public Tester tester() {
    return tester;
  }

  /** What the request occupies of the bulkheads that all requests share. */
  public SharedSlots slots() {
    return slots;
  }
}
