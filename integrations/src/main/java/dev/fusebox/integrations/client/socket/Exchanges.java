package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.call.Slot;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Divides the traffic of a socket whose protocol is unknown into calls that can be counted and
 * timed. A call runs from a connect or a write to the first bytes that come back; or to its last
 * write, if nobody reads and the next write comes only after a pause.
 */
final class Exchanges {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final ClientCalls calls;
  private final InetSocketAddress server;

  /** Made at the first call, since a socket that is only read has none. */
  private volatile @Nullable Target target;

  private volatile @Nullable ClientCall open;
  private volatile long lastWrite;
  private volatile @Nullable Slot slot;

  Exchanges(ClientCalls calls, InetSocketAddress server) {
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
    ClientCall unanswered = open;
    if (unanswered != null) {
      if (calls.timer().nanoTime() - lastWrite < PAUSE_NANOS) {
        return null;
      }
      unanswered.succeededAt(lastWrite);
    }
    ClientCall call = calls.begin(target(), null);
    open = call;
    return call;
  }

  Target target() {
    Target known = target;
    if (known == null) {
      known = calls.target("tcp:" + ClientCalls.address(server));
      target = known;
    }
    return known;
  }

  void wrote(@Nullable Throwable thrown) {
    lastWrite = calls.timer().nanoTime();
    if (thrown != null) {
      answered(thrown);
    }
  }

  void answered(@Nullable Throwable thrown) {
    ClientCall call = open;
    if (call != null) {
      open = null;
      call.end(thrown);
    }
    releaseSlot();
  }
}
