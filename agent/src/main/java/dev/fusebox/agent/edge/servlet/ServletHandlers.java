package dev.fusebox.agent.edge.servlet;

import dev.fusebox.agent.hook.Handler;
import dev.fusebox.agent.hook.Handlers;
import dev.fusebox.agent.hook.Internals;
import dev.fusebox.agent.scope.Scope;

/** The hook on a container's filter chain. Its outermost link is the edge. */
public final class ServletHandlers implements Handlers {
  private final ErrorPages errorPages;

  public ServletHandlers(Internals internals) {
    errorPages = new ErrorPages(internals);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    ServletApi api = new ServletApi(hooked, "doFilter");
    return (self, args) -> {
      Exchange begun = Scope.find(Exchange.class);
      if (begun != null) {
        return begun.link;
      }
      return api.isHttp(args[0], args[1])
          ? new Exchange(api, errorPages, args[0], args[1]).begin()
          : null;
    };
  }
}
