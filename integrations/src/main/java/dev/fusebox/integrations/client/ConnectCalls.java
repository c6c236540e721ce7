package dev.fusebox.integrations.client;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.fault.DownFaults;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.hook.Exit;
import org.jspecify.annotations.Nullable;

/**
 * Records getting a connection, which is all that an application still does once a dependency is
 * stopped. Such a call is never counted as sent.
 */
public final class ConnectCalls {
  /** Who waits for a connect that a client makes by itself. */
  public enum Waiter {
    CALLER,
    /** It is made in the background, so it is not the request's, even if one set it off. */
    NOBODY
  }

  private final Targets targets;
  private final Timer timer;

  public ConnectCalls(Targets targets, Timer timer) {
    this.targets = targets;
    this.timer = timer;
  }

  public DownFaults downFaults() {
    return targets.downFaults();
  }

  /** Whether a fault has taken this dependency down. */
  public boolean isDown(Target target) {
    return downFaults().covers(target);
  }

  /** Begins the application's own call. Give it to {@link #end}, on the same thread. */
  public ClientCall begin(Target target) {
    Injection injection = target.hasFaults() ? target.inject(CallFacts.CONNECT) : null;
    ClientCall call = new ClientCall(target, injection, timer, null);
    call.unsent();
    return call;
  }

  /** The wiring counts a request's queries, so it takes in only a connection that failed. */
  public void end(ClientCall call, Target target, @Nullable Throwable thrown) {
    if (thrown != null) {
      targets.noteCall(target);
    }
    call.end(thrown);
  }

  /** The exit of a method in which a client connects by itself: only a failure counts. */
  public Exit upkeep(Target target, Waiter waiter) {
    long began = timer.nanoTime();
    return (returned, thrown) -> {
      if (thrown != null) {
        failed(target, waiter, began, thrown);
      }
      return null;
    };
  }

  /** Records an attempt to connect that was no call until it failed. */
  public void failed(Target target, Waiter waiter, long began, Throwable thrown) {
    if (isDown(target)) {
      var unusedButCounted = target.inject(CallFacts.CONNECT);
    }
    long now = timer.nanoTime();
    FailureCause cause = FailureCauses.of(thrown, false);
    InboundRequest request = waiter == Waiter.CALLER ? InboundRequest.current() : null;
    if (waiter == Waiter.CALLER) {
      targets.noteCall(target);
    }
    target.ended(cause, request, now);
    Meter meter = MarkedRequest.meter(MarkedRequest.of(request), target.meter());
    meter.unsent();
    meter.record(
        cause.kind() == FailureCause.Kind.TIMEOUT ? Outcome.TIMED_OUT : Outcome.FAILED,
        now - began);
  }
}
