package dev.fusebox.integrations.edge.javalin;

import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteReply;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.router.Endpoint;
import io.javalin.router.ParsedEndpoint;
import io.javalin.router.exception.ExceptionMapper;
import java.lang.invoke.VarHandle;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names a route by its endpoint. Answers a refusal in place of Javalin's 500, unless one of its
 * exception handlers names it.
 */
public final class JavalinHandlers implements Handlers {
  // Version 6 has getters for these fields, and version 7 has none.
  private final VarHandle endpointOf;
  private final VarHandle methodOf;
  private final VarHandle pathOf;

  public JavalinHandlers(Internals internals) throws ReflectiveOperationException {
    endpointOf = internals.field(ParsedEndpoint.class, "endpoint");
    methodOf = internals.field(Endpoint.class, "method");
    pathOf = internals.field(Endpoint.class, "path");
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return role.equals("route")
        ? (self, args) -> route((ParsedEndpoint) self, (Context) args[0], args[1])
        : (self, args) -> failed((ExceptionMapper) self, args);
  }

  /** The handlers that run before and after a route are endpoints too, with no HTTP method. */
  private @Nullable Answer route(ParsedEndpoint parsed, Context context, Object pathOrVariables)
      throws ReflectiveOperationException {
    Endpoint endpoint = (Endpoint) endpointOf.get(parsed);
    RouteCall call = RouteCall.serving();
    if (call == null
        || call.isAdmitted()
        || !((HandlerType) methodOf.get(endpoint)).isHttpMethod()) {
      return null;
    }
    call.template(call.mountPath(), (String) pathOf.get(endpoint));
    return call.admit(
        name ->
            pathOrVariables instanceof Map<?, ?> variables
                ? (String) variables.get(name)
                : parsed.extractPathParams((String) pathOrVariables).get(name),
        reply -> send(context, reply));
  }

  private static Answer send(Context context, RouteReply reply) {
    reply.headers().forEach(context::header);
    context.status(reply.status()).result(reply.body());
    return Answer.returning(null);
  }

  private static @Nullable Exit failed(ExceptionMapper mapper, Object[] args)
      throws ReflectiveOperationException {
    RouteCall.currentThrew((Throwable) args[1]);
    Refusal refusal = Refusal.in((Throwable) args[1]);
    if (refusal == null) {
      return null;
    }
    RouteCall.currentRefused(refusal);
    Context context = (Context) args[0];
    if (mapper.getHandlers().keySet().stream().map(Class::getName).anyMatch(refusal::isNamedBy)) {
      context.header(Refusal.OUTCOME_HEADER, refusal.outcome().key());
      args[1] = refusal.exception();
      return null;
    }
    return send(context, refusal.reply());
  }
}
