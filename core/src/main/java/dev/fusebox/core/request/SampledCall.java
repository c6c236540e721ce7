package dev.fusebox.core.request;

import dev.fusebox.core.scope.Scope;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A request, a call of a method or a run of a fallback, whose own calls are being counted as wires.
 * Each guarded call that it makes is sampled too, so that a call is credited to its direct caller.
 */
public final class SampledCall {
  /** A sample stops after so many calls, so that an endless loop is not sampled for ever. */
  static final int MAX_CALLS = 1_000;

  /**
   * The sampled calls in progress. While there are none, no call looks at its thread's context. A
   * thread needs to see only what it has added itself, so a plain read will do.
   */
  private static final AtomicInteger IN_PROGRESS = new AtomicInteger();

  private final Wires wires;
  private final SampledCall outermost;

  /** Only the outermost call's is used. A race lets a sample go on a little longer. */
  private int callsLeft = MAX_CALLS;

  private SampledCall(Wires wires, @Nullable SampledCall caller) {
    this.wires = wires;
    this.outermost = caller == null ? this : caller.outermost;
    wires.countRuns(1);
  }

  /** False if {@link #ofMethod} would certainly return null. This is all that most calls pay. */
  public static boolean isPossible(Wires body) {
    return IN_PROGRESS.getPlain() != 0 || body.wantsSample();
  }

  /** Starts a call of a method. Null if it is outside the sample, and then nothing is allocated. */
  public static @Nullable SampledCall ofMethod(CallGraphNode method) {
    SampledCall caller = current();
    if (caller != null) {
      caller.count(method.name());
    }
    return start(method.bodyWires(), caller);
  }

  /** Starts a run of a method's fallback. Null if it is outside the sample. */
  public static @Nullable SampledCall ofFallback(CallGraphNode method) {
    return start(method.fallbackWires(), current());
  }

  static @Nullable SampledCall ofRequest(CallGraphNode route) {
    return start(route.bodyWires(), null);
  }

  private static @Nullable SampledCall start(Wires wires, @Nullable SampledCall caller) {
    return wires.takeSample() || caller != null ? new SampledCall(wires, caller) : null;
  }

  /** The call that this thread is in, if that is a sampled call of the given method. */
  public static @Nullable SampledCall currentOf(CallGraphNode method) {
    SampledCall call = current();
    return call != null && call.wires == method.bodyWires() ? call : null;
  }

  private static @Nullable SampledCall current() {
    return IN_PROGRESS.getPlain() == 0 ? null : RequestContext.capture().sampledCall();
  }

  /** Credits this call with what this thread does, until the scope is closed. Null for null. */
  public static @Nullable Scope enter(@Nullable SampledCall call) {
    return call == null ? null : RequestContext.capture().within(call).enter();
  }

  static void addInProgress(int change) {
    IN_PROGRESS.addAndGet(change);
  }

  boolean isSpent() {
    return outermost.callsLeft <= 0;
  }

  boolean takeFork() {
    return outermost.callsLeft-- > 0;
  }

  /** Counts a call that this one makes. */
  public void count(String callee) {
    outermost.callsLeft--;
    wires.countCalls(callee, 1);
  }
}
