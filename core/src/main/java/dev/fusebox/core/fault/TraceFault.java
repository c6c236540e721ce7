package dev.fusebox.core.fault;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.Tester;
import dev.fusebox.core.tester.trace.Trace;
import dev.fusebox.core.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * The fault of a tester's trace. The trace chooses its calls, so it is on no target and in no list.
 * It ends with the next trace, with the tester's lease, and at a stop-all.
 */
public final class TraceFault implements Tester.State {
  private record Armed(Trace trace, ActiveFault fault) {}

  private volatile @Nullable Armed armed;

  private TraceFault() {}

  static TraceFault of(Tester tester) {
    return tester.state(TraceFault.class, TraceFault::new);
  }

  /** What to do to a call that the request's trace has chosen. Null once the fault has ended. */
  public static @Nullable Injection inject(MarkedRequest request, FaultPoint point) {
    Armed current = of(request.tester()).armed;
    if (current == null || current.trace != request.trace() || current.fault.hasEnded()) {
      return null;
    }
    ActiveFault fault = current.fault;
    MarkedRequest.meter(request, point.meter()).injected();
    return new Injection(fault, fault.drawDelayNanos(), fault.replaces() ? fault : null, request);
  }

  /** Ends the last trace's fault, and puts this trace's in force if it has one. */
  void arm(Trace trace, Clock clock) {
    close();
    TraceOrder.Breakage breakage = trace.order().breakage();
    if (breakage != null) {
      FaultSpec spec = breakage.fault().toBuilder().lease(FaultSpec.MAX_LEASE).build();
      armed = new Armed(trace, new ActiveFault("audit", spec, new Matcher(spec), null, clock));
    }
  }

  @Override
  public boolean hasRecovered(long now) {
    return true;
  }

  @Override
  public void sweep(long now) {}

  @Override
  public void reset(long now) {}

  @Override
  public void close() {
    Armed current = armed;
    if (current != null) {
      current.fault.end();
    }
  }
}
