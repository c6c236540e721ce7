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

  /** The exit of a method in which a client connects for its own ends: only a failure counts. */
  public Exit upkeep(Target target) {
    long began = timer.nanoTime();
    return (returned, thrown) -> {
      if (thrown != null) {
        failed(target, began, thrown);
      }
      return null;
    };
  }

  /** Records an attempt to connect that was no call until it failed. */
  public void failed(Target target, long began, Throwable thrown) {
    if (isDown(target)) {
      var unusedButCounted = target.inject(CallFacts.CONNECT);
    }
    long now = timer.nanoTime();
    FailureCause cause = FailureCauses.of(thrown, false);
    targets.noteCall(target);
    target.ended(cause, InboundRequest.current(), now);
    Meter meter = MarkedRequest.meter(MarkedRequest.current(), target.meter());
    meter.unsent();
    meter.record(
        cause.kind() == FailureCause.Kind.TIMEOUT ? Outcome.TIMED_OUT : Outcome.FAILED,
        now - began);
  }
}
