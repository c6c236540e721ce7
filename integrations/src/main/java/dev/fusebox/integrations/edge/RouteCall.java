package dev.fusebox.integrations.edge;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.HeldHeaders;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.integrations.client.PathTree;
import dev.fusebox.integrations.hook.Answer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One request as a call to a route, on any server. A server's hook takes these steps, each on any
 * thread:
 *
 * <ol>
 *   <li>It makes a {@code RouteCall} when the request arrives, and enters its {@link #context}.
 *   <li>It names the route by {@link #template}, {@link #id} or, with neither, {@link #byPath}. A
 *       request that is never named counts as unmatched.
 *   <li>Before any of the handler's code, it calls {@link #admit(PathVariables,
 *       RouteReply.Sender)}. If it must not block, it calls {@link #guard} and {@link #admit()}.
 *   <li>Before the answer is committed, it asks for a {@link #replacement}.
 *   <li>It ends the call with {@link #answered} or {@link #cancelled}.
 * </ol>
 */
public class RouteCall extends InboundRequest {
  private static final AtomicIntegerFieldUpdater<RouteCall> RECORDED =
      AtomicIntegerFieldUpdater.newUpdater(RouteCall.class, "recorded");
  private static final FailureCause TIMEOUT = new FailureCause(FailureCause.Kind.TIMEOUT, null);

  final String method;
  private final Routes routes;
  private final String path;
  private final long start;

  // The server hands a request from thread to thread safely, so these need no lock of their own.
  private RouteMatch match = RouteMatch.NONE;
  private @Nullable RouteGuards guards;
  private @Nullable Refusal refusal;
  private @Nullable Throwable handled;
  private boolean admitted;
  private boolean neverRan;
  private boolean hitBeforeItsRow;

  private volatile int recorded;

  /**
   * Begins a request.
   *
   * @param path as it was sent, with or without its query
   * @param headers is read only within this constructor
   */
  public RouteCall(Routes routes, String method, String path, HeldHeaders.Source headers) {
    super(headers);
    this.routes = routes;
    this.method = method;
    this.path = path;
    this.start = routes.timer.nanoTime();
  }

  /**
   * The request that a server is passing to its handler on this thread. Unlike {@link #current}, it
   * does not follow work to other threads.
   */
  public static @Nullable RouteCall serving() {
    Serving serving = Scope.find(Serving.class);
    return serving == null ? null : serving.call;
  }

  /** Enters the request's context and makes it {@link #serving}, until the scope is closed. */
  public final Scope serve() {
    Serving serving = new Serving(this);
    serving.open();
    // Closing a scope also leaves those inside it.
    var unused = context().enter();
    return serving;
  }

  private static final class Serving extends Scope {
    final RouteCall call;

    Serving(RouteCall call) {
      this.call = call;
    }
  }

  // What each server supplies.

  /** The path at which the server has mounted the framework that routes this request. */
  public String mountPath() throws ReflectiveOperationException {
    return "";
  }

  /** Any header of the request. It is asked for only during admission. */
  protected @Nullable String requestHeader(String name) throws ReflectiveOperationException {
    return null;
  }

  /** The peer's address, with no port. It is asked for only during admission. */
  protected @Nullable String peerAddress() throws ReflectiveOperationException {
    return null;
  }

  /** Whether the answer has begun to leave. It is asked on any thread, under this object's lock. */
  protected boolean isCommitted() {
    return false;
  }

  /** Runs on a blocking server when it has admitted a request that {@link #isReplaceable}. */
  protected void onReplaceable() throws ReflectiveOperationException {}

  /**
   * Runs when the timeout passes and no thread of the server is in the handler: at most once, on a
   * thread of the agent, under this object's lock. The server sends the {@link #replacement}.
   */
  protected void onTimeout() {}

  /** Runs when a request that met guards has ended. */
  protected void onEnd() {}

  // Naming.

  /**
   * Names the route by a framework's template. Once the request is admitted its name stands, so a
   * forward or an error page does not rename it.
   *
   * @param prefix the path at which the framework is mounted; empty for the root
   */
  public final void template(String prefix, String template) {
    if (!admitted) {
      name(RouteMatch.ofTemplate(routes, method, prefix, template));
    }
  }

  /** Names the route by its id in a gateway, as in {@code route:visits}. */
  public final void id(String id) {
    if (!admitted) {
      name(RouteMatch.ofId(routes, id));
    }
  }

  /** Names the route by the request's path, with {@code *} in place of its ids. */
  public final void byPath() {
    byPath(path);
  }

  /** As {@link #byPath()}, by the decoded path, so that another spelling meets the same guards. */
  public final void byPath(String decoded) {
    if (!admitted) {
      name(RouteMatch.ofPath(routes, method, decoded));
    }
  }

  private void name(RouteMatch found) {
    match = found;
    if (found.target != null) {
      route(found.target);
    }
  }

  /** Keeps the request out of any further route, as when an error page is about to answer it. */
  public final void keepName() {
    admitted = true;
  }

  /** Whether the request has been let in or refused, so that naming it again would do nothing. */
  public final boolean isAdmitted() {
    return admitted;
  }

  // Admission. It acts once for a request that has been named, in the request's context.

  /**
   * Takes the request through its route's guards and faults, waiting on this thread. The route's
   * timeout then stops this thread, until it calls {@link #leaveThread}.
   *
   * @return what the hooked method does in place of running the handler, or null to run it
   */
  public final @Nullable Answer admit(PathVariables variables, RouteReply.Sender sender)
      throws ReflectiveOperationException {
    RouteGuards met = meetGuards(variables, true);
    if (met != null && !met.admit()) {
      return sender.send(turnAway(met));
    }
    if (isReplaceable()) {
      onReplaceable();
    }
    RouteFault fault = admit();
    if (fault == null) {
      return null;
    }
    fault.sleep();
    RouteReply reply = fault.reply();
    if (hasTimedOut()) {
      neverRan = true;
      reply = RouteReply.of(Outcome.TIMED_OUT, 0);
    }
    if (reply != null) {
      leaveThread();
      return sender.send(Objects.requireNonNullElse(replacement(reply.status(), null), reply));
    }
    Throwable error = fault.error(Thread.currentThread().getContextClassLoader());
    return error == null ? null : Answer.throwing(error);
  }

  /**
   * Takes the request through its route's guards, without blocking.
   *
   * @return null if it has none. The future gives the reply to send in place of running the
   *     handler, or null to go on. It is complete at once unless a guard makes the request wait.
   */
  public final @Nullable CompletableFuture<@Nullable RouteReply> guard(PathVariables variables) {
    RouteGuards met = meetGuards(variables, false);
    return met == null
        ? null
        : met.admitLater().<@Nullable RouteReply>thenApply(in -> in ? null : turnAway(met));
  }

  private @Nullable RouteGuards meetGuards(PathVariables variables, boolean mayBlock) {
    Gate gate = admitted || guards != null ? null : match.gate(routes);
    if (gate == null) {
      return null;
    }
    guards = new RouteGuards(this, gate, variables, routes.timer, mayBlock);
    return guards;
  }

  private synchronized RouteReply turnAway(RouteGuards met) {
    admitted = true;
    Outcome outcome = met.outcome();
    neverRan = !outcome.isRefusal();
    RouteReply reply = met.reply();
    record(match.rowOfRefusal(routes), outcome, outcome == Outcome.TIMED_OUT ? TIMEOUT : null);
    return reply;
  }

  /** Lets the request in, and returns its fault. Null if the handler may run at once. */
  public final @Nullable RouteFault admit() {
    if (admitted || match == RouteMatch.NONE) {
      return null;
    }
    admitted = true;
    Target point = match.faultPoint(routes);
    Injection injection =
        point != null && point.hasFaults()
            ? point.inject(CallFacts.http(method, PathTree.path(path)))
            : null;
    if (injection == null) {
      return null;
    }
    neverRan = injection.replaces();
    hitBeforeItsRow = match.target == null;
    return new RouteFault(injection, method, routes.timer);
  }

  // The handler's work.

  /** Takes the route's timeout off this thread, and clears its interrupt. */
  public final void leaveThread() {
    if (guards != null) {
      guards.leaveThread();
    }
  }

  /** Whether the route's timeout or fixed answer may yet give a {@link #replacement}. */
  public final boolean isReplaceable() {
    return guards != null && guards.mayReplace();
  }

  public final boolean hasTimedOut() {
    return guards != null && guards.hasTimedOut();
  }

  /**
   * The reply that must be sent in place of an answer with this status: after the timeout, or for a
   * 5xx on a route with a fixed answer. It is given at most once, and counts the call.
   *
   * @param thrown the exception that reached the server, if one did; its status is 500
   */
  public final synchronized @Nullable RouteReply replacement(
      int status, @Nullable Throwable thrown) {
    if (guards == null || !guards.replaces(status)) {
      return null;
    }
    RouteReply reply = guards.reply();
    boolean late = guards.hasTimedOut();
    record(
        match.row(routes, method, 0),
        late ? Outcome.TIMED_OUT : Outcome.FAILED,
        late ? TIMEOUT : cause(status, thrown));
    return reply;
  }

  /** Notes an exception that has come out of the handler, as the cause of any 5xx that follows. */
  public final void threw(Throwable escaped) {
    handled = escaped;
    MarkedRequest.threw(this, escaped);
  }

  /** As {@link #threw}, for the request that this thread works for, if there is one. */
  public static void currentThrew(Throwable escaped) {
    if (current() instanceof RouteCall call) {
      call.threw(escaped);
    }
  }

  /** Notes that one of our refusals or timeouts has come out of the handler. */
  public final void refused(Refusal escaped) {
    refusal = escaped;
  }

  /** As {@link #refused}, for the request that this thread works for, if there is one. */
  public static void currentRefused(Refusal escaped) {
    if (current() instanceof RouteCall call) {
      call.refused(escaped);
    }
  }

  // The end. Only the first counts.

  /**
   * Ends the call by its final status.
   *
   * @param thrown an exception that reached the server, and so broke off a response below 400
   */
  public final void answered(int status, @Nullable Throwable thrown) {
    MarkedRequest.threw(this, thrown);
    boolean failed = status >= 500 || (thrown != null && status < 400);
    boolean late = leaveGuards(failed ? 500 : status);
    if (isRecorded()) {
      return;
    }
    Refusal ours = refusal != null && refusal.status() == status ? refusal : null;
    Target row = match.row(routes, method, ours != null || neverRan ? 0 : status);
    if (late) {
      record(row, Outcome.TIMED_OUT, TIMEOUT);
    } else if (ours != null) {
      // A 503 is a failure of the route, whichever guard beneath it refused.
      record(
          row,
          status == 503 ? Outcome.FAILED : ours.outcome(),
          failed ? FailureCause.status(status) : null);
    } else {
      record(row, failed ? Outcome.FAILED : Outcome.OK, failed ? cause(status, thrown) : null);
    }
  }

  /** Ends a call whose client left before the answer was complete. */
  public final void cancelled() {
    boolean late = leaveGuards(0);
    if (!isRecorded()) {
      record(
          match.row(routes, method, 0),
          late ? Outcome.TIMED_OUT : Outcome.CANCELLED,
          late ? TIMEOUT : null);
    }
  }

  private boolean leaveGuards(int status) {
    if (guards == null) {
      return false;
    }
    onEnd();
    return guards.end(status);
  }

  /** Whether the call has been counted, as it is when its guards have answered it. */
  protected final boolean isRecorded() {
    return recorded != 0;
  }

  private FailureCause cause(int status, @Nullable Throwable thrown) {
    Throwable known = thrown != null ? thrown : handled;
    return known == null
        ? FailureCause.status(status)
        : FailureCauses.of(Refusal.unwrap(known), false);
  }

  private void record(Target row, Outcome outcome, @Nullable FailureCause cause) {
    if (!RECORDED.compareAndSet(this, 0, 1)) {
      return;
    }
    handled = null;
    Meter meter = MarkedRequest.meter(MarkedRequest.of(this), row.meter());
    if (hitBeforeItsRow) {
      meter.injected();
    }
    if (neverRan) {
      meter.unsent();
    }
    long now = routes.timer.nanoTime();
    meter.record(outcome, now - start);
    // The route's own fallback answers only calls that did not succeed, and counts those itself.
    if (outcome == Outcome.OK && isDegraded()) {
      meter.fallback(now - start, false);
    }
    if (cause != null) {
      row.failed(cause, this, start, now);
    }
    end(row);
  }
}
