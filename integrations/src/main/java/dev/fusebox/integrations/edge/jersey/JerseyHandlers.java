package dev.fusebox.integrations.edge.jersey;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteReply;
import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.edge.jaxrs.JaxRsApi;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names a route once Jersey has matched it, before its request filters run. On a server that has no
 * hooks of its own, such as Grizzly or Netty, the request also begins and ends here.
 */
public final class JerseyHandlers implements Handlers {
  private final Routes routes;
  private final JaxRsApi api;
  private final Constructor<?> mappable;
  private final Constructor<?> answering;
  private final VarHandle processingContext;
  private final Method requestOf;
  private final Method getMethod;
  private final Method getBaseUri;
  private final Method getRequestUri;
  private final Method getHeaderString;
  private final Method getUriInfo;
  private final Method getMatchedTemplates;
  private final Method getTemplate;
  private final Method isMatched;
  private final Method getStatus;
  private final Method getHeaders;
  private final Method setStatus;
  private final Method setEntity;

  /** The requests that began here. Their properties would not do, as the server reuses those. */
  private final Attachments<Object, Standalone> standalone = new Attachments<>();

  public JerseyHandlers(Routes routes, Internals internals) throws ReflectiveOperationException {
    this.routes = routes;
    Class<?> request = type("server.ContainerRequest");
    Class<?> response = request.getMethod("getAbortResponse").getReturnType();
    api = new JaxRsApi(response);
    mappable = type("server.internal.process.MappableException").getConstructor(Throwable.class);
    answering =
        Class.forName(response.getName().replace("core.Response", "WebApplicationException"))
            .getConstructor(response);
    processingContext =
        internals.field(type("server.ServerRuntime$Responder"), "processingContext");
    requestOf = type("server.internal.process.RequestProcessingContext").getMethod("request");
    getMethod = request.getMethod("getMethod");
    getBaseUri = request.getMethod("getBaseUri");
    getRequestUri = request.getMethod("getRequestUri");
    getHeaderString = request.getMethod("getHeaderString", String.class);
    getUriInfo = request.getMethod("getUriInfo");
    getMatchedTemplates = type("server.ExtendedUriInfo").getMethod("getMatchedTemplates");
    getTemplate = type("uri.UriTemplate").getMethod("getTemplate");
    isMatched = type("process.internal.Stage$Continuation").getMethod("hasNext");
    getStatus = type("server.ContainerResponse").getMethod("getStatus");
    getHeaders = type("server.ContainerResponse").getMethod("getHeaders");
    setStatus = type("server.ContainerResponse").getMethod("setStatus", int.class);
    setEntity = type("server.ContainerResponse").getMethod("setEntity", Object.class);
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(
        "org.glassfish.jersey." + name, false, JerseyHandlers.class.getClassLoader());
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "begin" -> (self, args) -> RouteCall.serving() == null ? begin(args[0]) : null;
      case "route" ->
          (self, args) ->
              (returned, thrown) ->
                  thrown == null && (boolean) isMatched.invoke(returned)
                      ? route(requestOf.invoke(args[0]))
                      : null;
      case "write" ->
          (self, args) -> {
            Standalone call = standalone.size() == 0 ? null : standalone.get(request(self));
            if (call != null) {
              call.write(args[0]);
            }
            return null;
          };
      default ->
          (self, args) -> {
            RouteCall call = standalone.size() == 0 ? null : standalone.remove(request(self));
            if (call != null) {
              end(call, args[0]);
            }
            return null;
          };
    };
  }

  private Object request(Object responder) throws ReflectiveOperationException {
    return requestOf.invoke(processingContext.get(responder));
  }

  /** A request on a server that has no hooks. It must not keep Jersey's request alive. */
  private final class Standalone extends RouteCall {
    private final WeakReference<Object> request;
    private final String base;
    private boolean committed;

    Standalone(Object request) throws ReflectiveOperationException {
      super(
          routes,
          (String) getMethod.invoke(request),
          ((URI) getRequestUri.invoke(request)).getRawPath(),
          name -> (String) getHeaderString.invoke(request, name));
      this.request = new WeakReference<>(request);
      this.base = ((URI) getBaseUri.invoke(request)).getRawPath();
    }

    @Override
    public String mountPath() {
      return base;
    }

    @Override
    protected @Nullable String requestHeader(String name) throws ReflectiveOperationException {
      return (String) getHeaderString.invoke(request.get(), name);
    }

    @Override
    protected synchronized boolean isCommitted() {
      return committed;
    }

    /** Has the last word on a {@code ContainerResponse} that Jersey is about to write. */
    @SuppressWarnings("unchecked") // The headers are a MultivaluedMap<String, Object>.
    synchronized void write(Object response) throws ReflectiveOperationException {
      committed = true;
      leaveThread();
      Map<String, List<Object>> headers = (Map<String, List<Object>>) getHeaders.invoke(response);
      RouteReply reply = replacement((int) getStatus.invoke(response), null);
      if (reply != null) {
        headers.keySet().removeIf(RouteReply::describesBody);
        setStatus.invoke(response, reply.status());
        setEntity.invoke(response, (Object) reply.body());
        reply
            .headers()
            .forEach((name, value) -> headers.put(name, new ArrayList<>(List.of(value))));
      } else if (isDegraded()) {
        headers.putIfAbsent(Refusal.OUTCOME_HEADER, new ArrayList<>(List.of(Refusal.DEGRADED)));
      }
    }
  }

  private Exit begin(Object request) throws ReflectiveOperationException {
    Standalone call = new Standalone(request);
    standalone.put(request, call);
    Scope serving = call.serve();
    return (returned, thrown) -> {
      call.leaveThread();
      serving.close();
      return null;
    };
  }

  private @Nullable Answer route(Object request) throws ReflectiveOperationException {
    RouteCall call = RouteCall.serving();
    if (call == null || call.isAdmitted()) {
      return null;
    }
    Object uriInfo = getUriInfo.invoke(request);
    // Jersey lists the innermost template first.
    List<?> matched = (List<?>) getMatchedTemplates.invoke(uriInfo);
    String template = "";
    for (int i = matched.size() - 1; i >= 0; i--) {
      template = JaxRsApi.append(template, (String) getTemplate.invoke(matched.get(i)));
    }
    call.template(call.mountPath(), template);
    // Jersey sends the response in such an exception as it is, because it has an entity.
    Answer injected =
        call.admit(
            name -> api.pathVariable(uriInfo, name),
            reply -> Answer.throwing((Throwable) answering.newInstance(api.response(reply))));
    // Only an exception in this wrapper reaches the application's mappers.
    return injected == null
        ? null
        : Answer.throwing((Throwable) mappable.newInstance(injected.failure()));
  }

  /** Jersey 4 releases several responses, earlier versions one. There is none after a crash. */
  private void end(RouteCall call, @Nullable Object released) throws ReflectiveOperationException {
    Object response =
        released instanceof Object[] several
            ? Arrays.stream(several)
                .filter(Objects::nonNull)
                .reduce((first, second) -> second)
                .orElse(null)
            : released;
    call.answered(response == null ? 500 : (int) getStatus.invoke(response), null);
  }
}
