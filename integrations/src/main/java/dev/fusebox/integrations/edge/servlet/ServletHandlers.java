package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;

/**
 * The hook on each link from a container's first filter to its servlet, whose last two arguments
 * are the request and the response. The outermost link is the edge.
 */
public final class ServletHandlers implements Handlers {
  private final ErrorPages errorPages;

  public ServletHandlers(Internals internals) {
    errorPages = new ErrorPages(internals);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    ServletApi api = new ServletApi(hooked);
    return (self, args) -> {
      if (InboundRequest.current() instanceof Exchange begun) {
        return begun.link;
      }
      Object request = args[args.length - 2];
      Object response = args[args.length - 1];
      return api.isHttp(request, response)
          ? new Exchange(api, errorPages, request, response).begin()
          : null;
    };
  }
}
