package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a request through a container's filters and servlet.
 *
 * <p>Containers reuse their request and response objects, and a fallback may answer on another
 * thread after the pass has ended. So both are touched only under this object's lock while the pass
 * lasts, and afterwards only through the request's {@code AsyncContext}.
 */
final class Exchange extends InboundRequest implements Exit {
  private final ServletApi api;
  private final ErrorPages errorPages;
  private final Object request;
  private final Object response;

  private @Nullable Refusal seen;
  private @Nullable Object asyncContext;
  private @Nullable Scope scope;
  private boolean over;

  /** For each later link of the filter chain: notes a refusal that a filter may swallow. */
  final Exit link =
      (returned, thrown) -> {
        if (thrown != null) {
          seen = Refusal.in(thrown);
        }
        return null;
      };

  Exchange(ServletApi api, ErrorPages errorPages, Object request, Object response) {
    super(name -> api.header(request, name));
    this.api = api;
    this.errorPages = errorPages;
    this.request = request;
    this.response = response;
  }

  Exit begin() {
    scope = context().enter();
    return this;
  }

  @Override
  protected synchronized void onDegraded() {
    try {
      if (asyncContext != null) {
        api.setOutcome(api.asyncResponse(asyncContext), Refusal.DEGRADED);
      } else if (!over) {
        api.setOutcome(response, Refusal.DEGRADED);
      }
    } catch (ReflectiveOperationException e) {
      // The request has completed, so this fallback did not go into its answer.
    }
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown)
      throws ReflectiveOperationException {
    if (scope != null) {
      scope.close();
    }
    end();
    synchronized (this) {
      over = true;
      asyncContext = api.asyncContext(request);
      if (asyncContext != null) {
        return null;
      }
    }
    if (thrown == null && seen != null) {
      api.amend(response, seen);
    }
    return answer(api, errorPages, request, response, Refusal.in(thrown));
  }

  /**
   * Answers a refusal that nothing has handled, unless an error page names it or it is too late.
   */
  static @Nullable Answer answer(
      ServletApi api, ErrorPages pages, Object request, Object response, @Nullable Refusal refusal)
      throws ReflectiveOperationException {
    if (refusal == null || api.isCommitted(response)) {
      return null;
    }
    if (pages.name(api.servletContext(request), refusal)) {
      api.setOutcome(response, refusal.outcome().key());
      return Answer.throwing(refusal.exception());
    }
    api.answer(response, refusal);
    return Answer.returning(null);
  }
}
