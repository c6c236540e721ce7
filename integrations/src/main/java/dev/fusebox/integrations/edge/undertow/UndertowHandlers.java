package dev.fusebox.integrations.edge.undertow;

import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.edge.servlet.Container;
import dev.fusebox.integrations.edge.servlet.ReplaceableResponses;
import dev.fusebox.integrations.edge.servlet.ResponseHooks;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import io.undertow.server.HttpServerExchange;
import io.undertow.servlet.api.ErrorPage;
import io.undertow.servlet.handlers.ServletRequestContext;
import io.undertow.servlet.spec.HttpServletResponseImpl;
import io.undertow.servlet.spec.ServletContextImpl;
import java.util.ArrayList;
import java.util.List;

/** Takes each request of Undertow through a {@link Container}. */
public final class UndertowHandlers implements Handlers {
  private final ReplaceableResponses replaceable = new ReplaceableResponses();
  private final Container container;

  public UndertowHandlers(Routes routes) throws ReflectiveOperationException {
    container =
        new Container(
            routes, ServletRequestContext.class, UndertowHandlers::errorPages, replaceable);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (ResponseHooks.has(role)) {
      return replaceable.handler(role, hooked);
    }
    return switch (role) {
      case "filter" -> (self, args) -> container.link(args[0], args[1]);
      case "handler" ->
          (self, args) -> {
            ServletRequestContext context = contextOf((HttpServerExchange) args[0]);
            return container.link(context.getOriginalRequest(), context.getOriginalResponse());
          };
      default ->
          (self, args) -> {
            ServletRequestContext context =
                contextOf(((HttpServletResponseImpl) self).getExchange());
            if (context != null) {
              Container.completed(context.getOriginalRequest().getAttribute(Container.ATTRIBUTE));
            }
            return null;
          };
    };
  }

  private static ServletRequestContext contextOf(HttpServerExchange exchange) {
    return exchange.getAttachment(ServletRequestContext.ATTACHMENT_KEY);
  }

  private static List<String> errorPages(Object context) {
    List<String> types = new ArrayList<>();
    for (ErrorPage page :
        ((ServletContextImpl) context).getDeployment().getDeploymentInfo().getErrorPages()) {
      if (page.getExceptionType() != null) {
        types.add(page.getExceptionType().getName());
      }
    }
    return types;
  }
}
