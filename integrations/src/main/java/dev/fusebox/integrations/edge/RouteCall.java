package dev.fusebox.integrations.edge;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.HeldHeaders;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.integrations.client.PathTree;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One request as a call to a route, on any server. A server's hook takes four steps, each on any
 * thread, and none of them blocks:
 *
 * <ol>
 *   <li>It makes a {@code RouteCall} when the request arrives, and enters its {@link #context}.
 *   <li>It names the route by {@link #template}, {@link #id} or, with neither, {@link #byPath}. A
 *       request that is never named counts as unmatched.
 *   <li>It calls {@link #admit} before any of the handler's code, and carries out the answer.
 *   <li>It ends the call with {@link #answered} or {@link #cancelled}.
 * </ol>
 *
 * <p>A path or a catch-all template does not show that the application has such a route, since a
 * scanner can ask for anything. So it gets a row only once the application has answered a request
 * for it with something other than a 4xx.
 */
public class RouteCall extends InboundRequest {
  private static final AtomicIntegerFieldUpdater<RouteCall> RECORDED =
      AtomicIntegerFieldUpdater.newUpdater(RouteCall.class, "recorded");

  private enum Naming {
    EXACT,
    CATCH_ALL,
    PATH
  }

  private final Routes routes;
  private final String method;
  private final String path;
  private final long start;

  // The server hands a request from thread to thread safely, so these need no lock of their own.
  private Naming naming = Naming.EXACT;
  private PathTree.@Nullable Node node;
  private @Nullable Target target;
  private @Nullable Refusal refusal;
  private @Nullable Throwable handled;
  private boolean admitted;
  private boolean replaced;
  private boolean hitBeforeItsRow;

  @SuppressWarnings("UnusedVariable") // Read through RECORDED.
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

  /** The path at which the server has mounted the framework that routes this request. */
  public String mountPath() throws ReflectiveOperationException {
    return "";
  }

  /**
   * Names the route by a framework's template. Once the request is admitted its name stands, so a
   * forward or an error page does not rename it.
   *
   * @param prefix the path at which the framework is mounted; empty for the root
   */
  public final void template(String prefix, String template) {
    if (!admitted) {
      PathTree.Node found = routes.of(method).template(prefix, template);
      boolean catchAll = template.endsWith("*");
      if (found.target == null && !catchAll) {
        found.target = routes.targets.route(found.name());
      }
      name(catchAll ? Naming.CATCH_ALL : Naming.EXACT, found, found.target);
    }
  }

  /** Names the route by its id in a gateway, as in {@code route:visits}. */
  public final void id(String id) {
    if (!admitted) {
      name(Naming.EXACT, null, routes.byId(id));
    }
  }

  /** Names the route by the request's path, with {@code *} in place of its ids. */
  public final void byPath() {
    if (!admitted) {
      PathTree.Node found = routes.paths.peek(routes.of(method).root, path);
      name(Naming.PATH, found, found.target);
    }
  }

  private void name(Naming how, PathTree.@Nullable Node found, @Nullable Target row) {
    naming = how;
    node = found;
    target = row;
    if (row != null) {
      route(row);
    }
  }

  /** Keeps the request out of any further route, as when an error page is about to answer it. */
  public final void keepName() {
    admitted = true;
  }

  /** Whether {@link #admit} has let the request in, so that naming it again would do nothing. */
  public final boolean isAdmitted() {
    return admitted;
  }

  /**
   * Decides what happens before the handler runs. This is the one way into a route. It acts once
   * for a request that has been named, and must be called in the request's {@link #context}.
   *
   * @return null if the handler may run at once
   */
  public final @Nullable RouteFault admit() {
    if (admitted || (target == null && node == null)) {
      return null;
    }
    admitted = true;
    Target point = target != null ? target : unlisted();
    Injection injection =
        point != null && point.hasFaults()
            ? point.inject(CallFacts.http(method, PathTree.path(path)))
            : null;
    if (injection == null) {
      return null;
    }
    replaced = injection.replaces();
    hitBeforeItsRow = target == null;
    return new RouteFault(injection, method, routes.timer);
  }

  private @Nullable Target unlisted() {
    return node == null ? null : routes.targets.unlistedRoute(node.name());
  }

  /** Notes that one of our refusals or timeouts has come out of the handler. */
  public final void refused(Refusal escaped) {
    refusal = escaped;
  }

  /** Notes an exception that has come out of the handler, as the cause of any 5xx that follows. */
  public final void threw(Throwable escaped) {
    handled = escaped;
  }

  /** As {@link #refused}, for the request that this thread works for, if there is one. */
  public static void currentRefused(Refusal escaped) {
    if (current() instanceof RouteCall call) {
      call.refused(escaped);
    }
  }

  /**
   * Ends the call by its final status. Only the first end counts.
   *
   * @param thrown an exception that reached the server, and so broke off a response below 400
   */
  public final void answered(int status, @Nullable Throwable thrown) {
    Outcome outcome =
        status >= 500 || (thrown != null && status < 400) ? Outcome.FAILED : Outcome.OK;
    boolean ours = refusal != null && refusal.status() == status;
    // A 503 is a failure of the route, whichever guard beneath it refused.
    record(
        refusal != null && ours && status != 503 ? refusal.outcome() : outcome,
        ours ? 0 : status,
        outcome == Outcome.OK
            ? null
            : cause(status, ours ? null : thrown != null ? thrown : handled));
    handled = null;
  }

  /** Ends a call whose client left before the answer was complete. */
  public final void cancelled() {
    record(Outcome.CANCELLED, 0, null);
  }

  /** The application's exception if one reached the server, without the server's wrapper. */
  private static FailureCause cause(int status, @Nullable Throwable thrown) {
    if (thrown == null) {
      return FailureCause.status(status);
    }
    Throwable inner = thrown.getCause();
    boolean wrapped = thrown.getClass().getName().endsWith("ServletException");
    return FailureCauses.of(wrapped && inner != null ? inner : thrown, false);
  }

  private void record(Outcome outcome, int status, @Nullable FailureCause cause) {
    if (!RECORDED.compareAndSet(this, 0, 1)) {
      return;
    }
    Target row = row(replaced ? 0 : status);
    Meter meter = MarkedRequest.meter(MarkedRequest.of(this), row.meter());
    if (hitBeforeItsRow) {
      meter.injected();
    }
    if (replaced) {
      meter.unsent();
    }
    long now = routes.timer.nanoTime();
    meter.record(outcome, now - start);
    if (cause != null) {
      row.failed(cause, this, start, now);
    }
    route(row);
    end();
  }

  /** The row that counts this request, given the application's own status or 0 for none. */
  private Target row(int status) {
    boolean notFound = naming == Naming.CATCH_ALL && (status == 404 || status == 405);
    if (target != null && !notFound) {
      return target;
    }
    if (node == null || status / 100 == 4) {
      return routes.targets.unmatchedRoute();
    }
    PathTree.Node kept =
        naming == Naming.PATH ? routes.paths.add(routes.of(method).root, path) : node;
    Target row = routes.targets.route(kept.name());
    kept.target = row;
    return row;
  }
}
