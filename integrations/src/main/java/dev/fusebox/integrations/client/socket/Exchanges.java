package dev.fusebox.integrations.client.socket;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Exit;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Divides the traffic of a socket whose protocol is unknown into calls that can be counted and
 * timed. A call runs from a connect or a write to the first bytes that come back; or to its last
 * write, if nobody reads and the next write comes only after a pause.
 */
public final class Exchanges {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final ClientCalls calls;
  private final InetSocketAddress server;

  /** Made at the first call, since a socket that is only read has none. */
  private volatile @Nullable Target target;

  private volatile @Nullable ClientCall open;
  private volatile long lastWrite;
  private volatile @Nullable Slot slot;

  private boolean guardsChecked;

  /** The exit of a connect or a write. */
  final Exit afterWrite =
      (returned, thrown) -> {
        wrote(thrown);
        return null;
      };

  /** The exit of a read that may find nothing. */
  final Exit afterRead =
      (returned, thrown) -> {
        if (!(returned instanceof Number count) || count.longValue() != 0 || thrown != null) {
          answered(thrown);
        }
        return null;
      };

  public Exchanges(ClientCalls calls, InetSocketAddress server) {
    this.calls = calls;
    this.server = server;
  }

  InetSocketAddress server() {
    return server;
  }

  /** Whether a write would be part of the call that is open. */
  boolean continuesCall() {
    return open != null && calls.timer().nanoTime() - lastWrite < PAUSE_NANOS;
  }

  boolean awaitsReply() {
    return open != null;
  }

  /** Holds a bulkhead's slot until the call is answered. */
  void keep(Slot held) {
    slot = held;
  }

  void releaseSlot() {
    Slot held = slot;
    if (held != null) {
      slot = null;
      held.release();
    }
  }

  /** The call that this write or connect begins; null if it continues one. */
  @Nullable ClientCall writing() {
    return endsEarlierCall() ? opened(calls.begin(target(), null)) : null;
  }

  /**
   * As {@link #writing}, for a connection on which no thread waits. Many requests may share it, and
   * nothing shows whether a write wants an answer. So it meets no guard, and no audit breaks it.
   */
  public @Nullable ClientCall writingUnblocked() {
    if (!endsEarlierCall()) {
      return null;
    }
    if (!guardsChecked && calls.hasGuards() && calls.isGuarded(target())) {
      guardsChecked = true;
      calls.listProblem(target(), "its client does not block, so its calls meet no guard");
    }
    return opened(calls.begin(target(), null, null));
  }

  /** False if a write is part of the call that is open. */
  private boolean endsEarlierCall() {
    ClientCall unanswered = open;
    if (unanswered != null) {
      if (calls.timer().nanoTime() - lastWrite < PAUSE_NANOS) {
        return false;
      }
      unanswered.succeededAt(lastWrite);
    }
    return true;
  }

  private ClientCall opened(ClientCall call) {
    open = call;
    return call;
  }

  /** Ends an unanswered call: a goodbye if the close follows at once, and else one given up. */
  public void closed() {
    ClientCall call = open;
    if (call != null && call.injection() == null && continuesCall()) {
      call.succeededAt(lastWrite);
    } else if (call != null) {
      call.end(Outcome.CANCELLED);
    }
    open = null;
  }

  public Target target() {
    Target known = target;
    if (known == null) {
      known = calls.target("tcp:" + ClientCalls.address(server));
      target = known;
    }
    return known;
  }

  public void wrote(@Nullable Throwable thrown) {
    lastWrite = calls.timer().nanoTime();
    if (thrown != null) {
      answered(thrown);
    }
  }

  public void answered(@Nullable Throwable thrown) {
    ClientCall call = open;
    if (call != null) {
      open = null;
      call.end(thrown);
    }
    releaseSlot();
  }
}
