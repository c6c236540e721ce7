package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteFault;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One request in a Servlet {@link Container}.
 *
 * <p>Containers reuse their request and response objects, and a fallback may answer on another
 * thread after a pass has ended. So such a thread touches the response only under this object's
 * lock while a pass lasts, and afterwards only through the request's {@code AsyncContext}.
 */
public final class Exchange extends RouteCall implements Exit {
  /** What containers and Spring throw on a write to a client that has gone. */
  private static final Set<String> CLIENT_LEFT =
      Set.of(
          "java.nio.channels.ClosedChannelException",
          "org.apache.catalina.connector.ClientAbortException",
          "org.eclipse.jetty.io.EofException",
          "org.springframework.web.context.request.async.AsyncRequestNotUsableException");

  private final Container container;
  private final ServletApi api;
  private final Object request;
  private final Object response;

  private @Nullable Refusal seen;
  private @Nullable Object asyncContext;
  private @Nullable Scope pass;
  private boolean kept;

  /** For each later link of the filter chain: notes a refusal that a filter may swallow. */
  final Exit link =
      (returned, thrown) -> {
        if (thrown != null) {
          seen = Refusal.in(thrown);
        }
        return null;
      };

  Exchange(Container container, Object request, Object response)
      throws ReflectiveOperationException {
    super(
        container.routes,
        container.api.method(request),
        container.api.uri(request),
        name -> container.api.header(request, name));
    this.container = container;
    this.api = container.api;
    this.request = request;
    this.response = response;
  }

  synchronized Exit beginPass() {
    seen = null;
    asyncContext = null;
    pass = serve();
    return this;
  }

  @Override
  public String mountPath() throws ReflectiveOperationException {
    return api.mountPath(request);
  }

  /** Admits a request that has been named, holding the thread for any delay. */
  public @Nullable Answer admitOrAnswer(@Nullable Object resultIfAnswered)
      throws ReflectiveOperationException {
    RouteFault fault = admit();
    return fault == null
        ? null
        : fault.apply(
            reply -> {
              api.send(response, reply);
              return Answer.returning(resultIfAnswered);
            });
  }

  @Override
  protected synchronized void onDegraded() {
    try {
      if (asyncContext != null) {
        api.setOutcome(api.asyncResponse(asyncContext), Refusal.DEGRADED);
      } else if (pass != null) {
        api.setOutcome(response, Refusal.DEGRADED);
      }
    } catch (ReflectiveOperationException e) {
      // The request has completed, so this fallback did not go into its answer.
    }
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown)
      throws ReflectiveOperationException {
    Object async = endPass();
    if (thrown == null && seen == null && async == null && !kept) {
      int status = api.status(response);
      if (status < 400) {
        answered(status, null);
        return null;
      }
    }
    keep();
    if (thrown == null) {
      if (seen != null && async == null) {
        refused(seen);
        api.amend(response, seen);
      }
      return null;
    }
    if (api.isCommitted(response)) {
      brokenOff(thrown);
      return null;
    }
    Refusal refusal = Refusal.in(thrown);
    return refusal == null ? null : answer(refusal, response);
  }

  /** Returns the request's {@code AsyncContext}, if it goes on after its thread leaves. */
  private synchronized @Nullable Object endPass() throws ReflectiveOperationException {
    if (pass != null) {
      pass.close();
      pass = null;
    }
    asyncContext = api.asyncContext(request);
    return asyncContext;
  }

  private void brokenOff(Throwable thrown) throws ReflectiveOperationException {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < 8; depth++, cause = cause.getCause()) {
      if (CLIENT_LEFT.contains(cause.getClass().getName())) {
        cancelled();
        return;
      }
    }
    answered(api.status(response), thrown);
  }

  void keep() throws ReflectiveOperationException {
    if (!kept) {
      kept = true;
      api.setAttribute(request, Container.ATTRIBUTE, this);
    }
  }

  void complete() throws ReflectiveOperationException {
    answered(api.status(response), null);
  }

  /**
   * Answers a refusal that nothing has handled, unless an error page names it.
   *
   * @param outer the response, or a wrapper of it; it must not be committed
   */
  public Answer answer(Refusal refusal, Object outer) throws ReflectiveOperationException {
    refused(refusal);
    if (container.errorPages.exceptionTypes(api.servletContext(request)).stream()
        .anyMatch(refusal::isNamedBy)) {
      api.setOutcome(outer, refusal.outcome().key());
      return Answer.throwing(refusal.exception());
    }
    api.answer(request, outer, refusal);
    return Answer.returning(null);
  }
}
