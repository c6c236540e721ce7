package dev.fusebox.core.call;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.scope.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Lets a call pass a guard, and hears how the call went. Each call that gets a permit ends it
 * exactly once, innermost permit first. A call that has a {@link Call} ends it by {@link #exit}.
 * One that never needed any state ends it by {@link #succeeded} or {@link #unused}.
 */
public non-sealed class Permit extends Decision {
  /** The permit of a guard that has nothing to do on the way out. */
  public static final Permit FREE = new Permit(true);

  private final boolean shared;

  protected Permit(boolean shared) {
    this.shared = shared;
  }

  @Override
  public final boolean isShared() {
    return shared;
  }

  /** The capacity that the call's work occupies until it is really over, if any. */
  public @Nullable Slot slot() {
    return null;
  }

  /** How long the attempt's remaining waits and its work may take; 0 if this sets no limit. */
  public long timeoutNanos() {
    return 0;
  }

  /** What must hear the latency of a call that ends by {@link #succeeded}, if anything. */
  public @Nullable LatencyListener latencyListener() {
    return null;
  }

  /** The work begins. Only a permit that came from a {@link Deferred} can rely on hearing this. */
  public void workBegins(Call call) {}

  /**
   * Opens a scope around the body, on the thread that is about to run it. Only a permit that came
   * from a {@link Deferred} can rely on being asked.
   */
  public @Nullable Scope openScope() {
    return null;
  }

  /** Whether this permit could send the call in again, should the attempt fail. */
  public boolean mayRetry(Call call) {
    return false;
  }

  /** The attempt returned a result. */
  public void succeeded(long now) {}

  /** The attempt's work never began, for instance because a guard further in refused it. */
  public void unused(Invocation invocation, long takenAt, long now) {}

  /** The attempt has ended, in whatever way. */
  public void exit(Call call) {
    if (!call.hasBegunWork()) {
      unused(call.invocation(), call.attemptStart(), call.now());
    } else if (call.outcome() == Outcome.OK) {
      succeeded(call.now());
    }
  }
}
