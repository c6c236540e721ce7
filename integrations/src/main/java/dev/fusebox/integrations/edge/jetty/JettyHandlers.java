package dev.fusebox.integrations.edge.jetty;

import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.edge.servlet.Container;
import dev.fusebox.integrations.edge.servlet.ReplaceableResponses;
import dev.fusebox.integrations.edge.servlet.ResponseHooks;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes each request of Jetty through a {@link Container}. */
public final class JettyHandlers implements Handlers {
  private final ReplaceableResponses replaceable = new ReplaceableResponses();
  private final Routes routes;

  public JettyHandlers(Routes routes) {
    this.routes = routes;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (ResponseHooks.has(role)) {
      return replaceable.handler(role, hooked);
    }
    if (role.equals("completed")) {
      return Container.completionHandler(hooked);
    }
    Container container = new Container(routes, hooked, JettyHandlers::errorPages, replaceable);
    return (self, args) -> container.link(args[args.length - 2], args[args.length - 1]);
  }

  private static List<String> errorPages(Object context) throws ReflectiveOperationException {
    Object errors = get(get(context, "getContextHandler"), "getErrorHandler");
    return get(errors, "getErrorPages") instanceof Map<?, ?> pages
        ? pages.keySet().stream().map(String::valueOf).toList()
        : List.of();
  }

  /** Null if there is no such object or getter, as with an error handler that has no pages. */
  private static @Nullable Object get(@Nullable Object owner, String getter)
      throws ReflectiveOperationException {
    try {
      return owner == null ? null : owner.getClass().getMethod(getter).invoke(owner);
    } catch (NoSuchMethodException e) {
      return null;
    }
  }
}
