package dev.fusebox.integrations.edge.tomcat;

import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.edge.servlet.Container;
import dev.fusebox.integrations.edge.servlet.ReplaceableResponses;
import dev.fusebox.integrations.edge.servlet.ResponseHooks;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Takes each request of Tomcat through a {@link Container}. */
public final class TomcatHandlers implements Handlers {
  private final ReplaceableResponses replaceable = new ReplaceableResponses();
  private final Routes routes;
  private final Internals internals;

  public TomcatHandlers(Routes routes, Internals internals) {
    this.routes = routes;
    this.internals = internals;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (ResponseHooks.has(role)) {
      return replaceable.handler(role, hooked);
    }
    if (role.equals("completed")) {
      return Container.completionHandler(hooked);
    }
    Container container =
        new Container(
            routes,
            Class.forName(
                "org.apache.catalina.core.ApplicationFilterChain", false, hooked.getClassLoader()),
            this::errorPages,
            replaceable);
    if (role.equals("link")) {
      return (self, args) -> container.link(args[0], args[1]);
    }
    Method getRequest = hooked.getMethod("getRequest");
    Method getWrapper = getRequest.getReturnType().getMethod("getWrapper");
    return (self, args) -> {
      // Where no servlet is mapped, Tomcat answers without building a filter chain.
      Object request = getRequest.invoke(self);
      if (args[0].equals(404) && getWrapper.invoke(request) == null) {
        container.unmapped(request, self);
      }
      return null;
    };
  }

  private List<String> errorPages(Object facade) throws ReflectiveOperationException {
    Object context = inner(inner(facade));
    List<String> types = new ArrayList<>();
    for (Object page : (Object[]) context.getClass().getMethod("findErrorPages").invoke(context)) {
      if (page.getClass().getMethod("getExceptionType").invoke(page) instanceof String type) {
        types.add(type);
      }
    }
    return types;
  }

  private Object inner(Object context) throws ReflectiveOperationException {
    return internals.field(context.getClass(), "context").get(context);
  }
}
