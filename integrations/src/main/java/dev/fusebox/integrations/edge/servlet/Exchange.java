package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.PathVariables;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteReply;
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

  /** How many links of the filter chain are open, and how many were when the handler began. */
  private int links;

  private int linksAroundHandler;

  /** The container's own response, while it is one of the {@link ReplaceableResponses}. */
  private @Nullable Object watched;

  /** Whether the guards' reply has been sent in place of the application's. */
  private boolean replaced;

  /** For each later link of the filter chain: notes a refusal that a filter may swallow. */
  private final Exit link =
      (returned, thrown) -> {
        // A timeout stops the handler, and not the filters that clean up after it.
        if (links-- == linksAroundHandler) {
          leaveThread();
        }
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

  Exit enterLink() {
    links++;
    return link;
  }

  @Override
  protected @Nullable String requestHeader(String name) throws ReflectiveOperationException {
    return api.header(request, name);
  }

  @Override
  protected @Nullable String peerAddress() throws ReflectiveOperationException {
    return api.peerAddress(request);
  }

  /** Names the route by the path that the container has matched, however the client spelt it. */
  public void byDecodedPath() throws ReflectiveOperationException {
    if (!isAdmitted()) {
      byPath(api.decodedPath(request));
    }
  }

  @Override
  public String mountPath() throws ReflectiveOperationException {
    return api.mountPath(request);
  }

  /** As {@link #admit(PathVariables, RouteReply.Sender)}, with any reply written here. */
  public @Nullable Answer admitOrAnswer(PathVariables variables, @Nullable Object resultIfAnswered)
      throws ReflectiveOperationException {
    return admit(
        variables,
        reply -> {
          if (!api.isCommitted(response)) {
            api.replies.send(response, reply);
          }
          return Answer.returning(resultIfAnswered);
        });
  }

  @Override
  protected void onReplaceable() throws ReflectiveOperationException {
    linksAroundHandler = links;
    watched = api.replies.unwrap(response);
    container.replaceable.add(watched, this);
  }

  @Override
  protected boolean isCommitted() {
    try {
      return api.isCommitted(response);
    } catch (ReflectiveOperationException completed) {
      return true;
    }
  }

  /**
   * Answers an asynchronous request, and leaves it to the application to complete it. The container
   * would otherwise give the response to another request, while the handler may yet write to it.
   */
  @Override
  protected void onTimeout() {
    try {
      if (pass == null) {
        replace(504, null, true);
      }
    } catch (ReflectiveOperationException e) {
      // The container has just ended the request itself.
    }
  }

  /**
   * Whether what the application is about to write must be dropped.
   *
   * @param error the status of the error that it is sending, if it is
   */
  synchronized boolean isReplacedBeforeWriting(@Nullable Integer error)
      throws ReflectiveOperationException {
    return replace(error != null ? error : api.status(response), null, false);
  }

  private synchronized boolean replace(int status, @Nullable Throwable thrown, boolean stillWorking)
      throws ReflectiveOperationException {
    if (watched != null && !replaced && !isCommitted()) {
      RouteReply reply = replacement(status, thrown);
      if (reply != null) {
        api.replies.replace(watched, reply, stillWorking);
        replaced = true;
      }
    }
    return replaced;
  }

  @Override
  protected void onEnd() {
    if (watched != null) {
      container.replaceable.remove(watched, this);
    }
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
    if (watched != null && isReplacedAfterPass(async, thrown)) {
      return thrown == null ? null : Answer.returning(null);
    }
    if (thrown == null && seen == null && async == null && !kept) {
      int status = api.status(response);
      // An error page may yet change the status, unless the answer was ours.
      if (status < 400 || isRecorded()) {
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

  private synchronized boolean isReplacedAfterPass(
      @Nullable Object async, @Nullable Throwable thrown) throws ReflectiveOperationException {
    boolean goesOn = async != null && thrown == null;
    if (goesOn && !hasTimedOut()) {
      return false;
    }
    Refusal refusal = thrown == null ? seen : Refusal.in(thrown);
    int status = thrown == null ? api.status(response) : 500;
    if (!replace(status == 500 && refusal != null ? refusal.status() : status, thrown, goesOn)) {
      return false;
    }
    if (async == null) {
      complete();
    } else {
      keep();
      if (thrown != null) {
        api.complete(async);
      }
    }
    return true;
  }

  /** Returns the request's {@code AsyncContext}, if it goes on after its thread leaves. */
  private synchronized @Nullable Object endPass() throws ReflectiveOperationException {
    if (pass != null) {
      leaveThread();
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
