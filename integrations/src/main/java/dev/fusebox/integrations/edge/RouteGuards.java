package dev.fusebox.integrations.edge;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.gate.CallSource;
import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.guard.fallback.FixedAnswer;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.time.Timer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One request's way through the guards of its route.
 *
 * <p>The handler's threads, the timeout and the client's leaving all race to end the request. The
 * request's own lock decides among them. It is never held while a guard makes the request wait.
 *
 * <p>The timeout covers the time until the answer begins. Otherwise it would cut downloads short,
 * and clients that read slowly could open the breaker.
 */
final class RouteGuards {
  private final RouteCall request;
  private final GateCall call;
  private final Timer timer;

  private @Nullable CompletableFuture<Boolean> waiting;
  private @Nullable Deadline deadline;
  private @Nullable Thread limited;
  private @Nullable Slot slot;

  /** The guards have let the request in, and have yet to hear how it went. */
  private volatile boolean running;

  private volatile boolean timedOut;
  private boolean shielded;
  private boolean over;

  RouteGuards(
      RouteCall request, Gate gate, PathVariables variables, Timer timer, boolean mayBlock) {
    this.request = request;
    this.timer = timer;
    this.call = gate.begin(new Source(request, gate, variables), mayBlock);
  }

  /** A key that cannot be read is shared by all such requests, so the guard still holds. */
  private record Source(RouteCall request, Gate gate, PathVariables variables)
      implements CallSource {
    @Override
    public String httpMethod() {
      return request.method;
    }

    @Override
    public @Nullable String header(String name) {
      try {
        return request.requestHeader(name);
      } catch (ReflectiveOperationException e) {
        return null;
      }
    }

    @Override
    public @Nullable String peerAddress() {
      String address;
      try {
        address = request.peerAddress();
      } catch (ReflectiveOperationException e) {
        address = null;
      }
      if (address == null) {
        gate.listProblem(
            "per: ip: this server does not report the peer's address, so all requests share one"
                + " key");
      }
      return address;
    }

    @Override
    public @Nullable String pathVariable(String name) {
      try {
        return variables.get(name);
      } catch (ReflectiveOperationException e) {
        return null;
      }
    }
  }

  /** Waits on this thread, which the timeout then stops until {@link #leaveThread}. */
  boolean admit() {
    return begin(call.admit(), true);
  }

  CompletableFuture<Boolean> admitLater() {
    CompletableFuture<Boolean> admitted = call.admitLater();
    synchronized (request) {
      waiting = admitted;
    }
    return admitted.thenApply(yes -> begin(yes, false));
  }

  private boolean begin(boolean admitted, boolean onThisThread) {
    synchronized (request) {
      if (admitted && over) {
        call.cancelled();
        return false;
      }
      running = admitted;
      if (admitted && call.hasDeadline()) {
        if (onThisThread) {
          limited = Thread.currentThread();
          deadline = new Deadline(timer, timer.nanoTime() + call.timeLeftNanos());
          deadline.open();
        }
        call.onTimeout(this::expire);
      }
      return admitted;
    }
  }

  private void expire() {
    synchronized (request) {
      if (running && !request.isCommitted()) {
        timedOut = true;
        request.timingOut(timer.nanoTime());
        if (deadline != null) {
          deadline.expire();
        } else {
          request.onTimeout();
        }
      }
    }
  }

  void leaveThread() {
    synchronized (request) {
      if (deadline != null && Thread.currentThread().equals(limited)) {
        var unused = deadline.end();
        deadline = null;
        limited = null;
      }
    }
  }

  boolean hasTimedOut() {
    return timedOut;
  }

  boolean mayReplace() {
    return running && (call.hasDeadline() || call.hasFixedAnswer());
  }

  /**
   * Whether {@link #reply} must take the place of an answer with this status. If so the guards have
   * judged the request, but it keeps its bulkhead slot until the handler has stopped. The caller
   * holds the request's lock.
   */
  boolean replaces(int status) {
    boolean replaces =
        running && (timedOut ? status / 100 != 4 : status >= 500 && call.hasFixedAnswer());
    if (replaces) {
      slot = call.takeSlot();
      judge(status);
    } else if (timedOut && running && Thread.currentThread().equals(limited) && !shielded) {
      // A late 4xx stands, so the handler must be able to write it. This ends with the deadline.
      shielded = RouteReply.shield() != null;
    }
    return replaces;
  }

  /** The answer for a request that the guards have ended. Ask once. */
  RouteReply reply() {
    FixedAnswer fixed = call.fixedAnswer();
    return fixed != null
        ? RouteReply.of(fixed)
        : RouteReply.of(call.outcome(), call.retryAfterNanos());
  }

  Outcome outcome() {
    return call.outcome();
  }

  /**
   * Ends the request by its final status; 0 if the client has left. Returns whether it timed out.
   */
  boolean end(int status) {
    synchronized (request) {
      over = true;
      if (waiting != null) {
        waiting.cancel(false);
      }
      boolean late = running && judge(status);
      if (slot != null) {
        slot.release();
        slot = null;
      }
      return late;
    }
  }

  private boolean judge(int status) {
    running = false;
    boolean late = timedOut && status / 100 != 4;
    if (!late) {
      call.liftTimeout();
    }
    if (status == 0) {
      call.cancelled();
    } else {
      call.answered(status, false);
    }
    return late;
  }
}
