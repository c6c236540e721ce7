package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a request through a Servlet container, for that container's hooks to call.
 *
 * <p>A request makes one or more passes through filters and a servlet: its first, and one for each
 * asynchronous dispatch or error page. Most end with their first pass. Any other keeps its {@link
 * Exchange} in a request attribute until the container has completed it, as only then is its status
 * final.
 */
public final class Container {
  /** The name of the request attribute that holds the {@link Exchange} between passes. */
  public static final String ATTRIBUTE = "dev.fusebox.exchange";

  final Routes routes;
  final ServletApi api;
  final ErrorPages errorPages;
  final ReplaceableResponses replaceable;

  /** Makes one for the Servlet API that the methods of {@code apiUser} take. */
  public Container(
      Routes routes, Class<?> apiUser, ErrorPages errorPages, ReplaceableResponses replaceable)
      throws ReflectiveOperationException {
    this.routes = routes;
    this.api = new ServletApi(apiUser);
    this.errorPages = errorPages;
    this.replaceable = replaceable;
  }

  /** Enters one link between the first filter and the servlet. The outermost link is a pass. */
  public @Nullable Exit link(Object request, Object response) throws ReflectiveOperationException {
    if (RouteCall.serving() instanceof Exchange begun) {
      return begun.enterLink();
    }
    if (!api.isHttp(request, response)) {
      return null;
    }
    String dispatch = api.dispatcherType(request);
    Exchange exchange =
        !dispatch.equals("REQUEST") && api.attribute(request, ATTRIBUTE) instanceof Exchange kept
            ? kept
            : new Exchange(this, request, response);
    if (dispatch.equals("ERROR")) {
      exchange.keepName();
    } else if (dispatch.equals("REQUEST")) {
      replaceable.reuse(response);
    }
    return exchange.beginPass();
  }

  /** Counts a request for which the container has no servlet, and which so makes no pass. */
  public void unmapped(Object request, Object response) throws ReflectiveOperationException {
    if (api.attribute(request, ATTRIBUTE) == null) {
      new Exchange(this, request, response).keep();
    }
  }

  /**
   * Notes that the container has completed a request, and has yet to reuse its objects.
   *
   * @param attribute the value of the request's {@link #ATTRIBUTE}
   */
  public static void completed(@Nullable Object attribute) throws ReflectiveOperationException {
    if (attribute instanceof Exchange kept) {
      kept.complete();
    }
  }

  /** The handler for a completing method of an object that has {@code getAttribute(String)}. */
  public static Handler completionHandler(Class<?> hooked) throws NoSuchMethodException {
    Method getAttribute = ServletApi.method(hooked, "getAttribute", String.class);
    Object[] name = {ATTRIBUTE};
    return (self, args) -> {
      completed(getAttribute.invoke(self, name));
      return null;
    };
  }
}
