package dev.fusebox.integrations.edge.resteasy;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.jaxrs.JaxRsApi;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Names a route once RESTEasy has matched it, before its request filters run. Answers a refusal,
 * unless one of the application's exception mappers names it.
 */
public final class ResteasyHandlers implements Handlers {
  private final Internals internals;
  private final JaxRsApi api;

  /** A sub-resource locator that the request is passing through, and the template up to there. */
  private static final class Located extends Scope {
    final String template;

    Located(String template) {
      this.template = template;
    }
  }

  public ResteasyHandlers(Internals internals) throws ReflectiveOperationException {
    this.internals = internals;
    api =
        new JaxRsApi(
            type("core.ExceptionHandler")
                .getMethod("handleException", type("spi.HttpRequest"), Throwable.class)
                .getReturnType());
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName(
        "org.jboss.resteasy." + name, false, ResteasyHandlers.class.getClassLoader());
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (role.equals("failed")) {
      VarHandle providers = internals.field(hooked, "providerFactory");
      Method mapperOf = providers.varType().getMethod("getExceptionMapperForClass", Class.class);
      return (self, args) -> failed(providers.get(self), mapperOf, args);
    }
    VarHandle method = internals.field(hooked, "method");
    Method getFullpath = method.varType().getMethod("getFullpath");
    Method getUri = type("spi.HttpRequest").getMethod("getUri");
    boolean locator = role.equals("locator");
    return (self, args) -> {
      RouteCall call = RouteCall.serving();
      if (call == null || call.isAdmitted()) {
        return null;
      }
      Located outer = Scope.find(Located.class);
      String template =
          JaxRsApi.append(
              outer == null ? "" : outer.template, (String) getFullpath.invoke(method.get(self)));
      if (locator) {
        Located located = new Located(template);
        located.open();
        return Exit.closing(located);
      }
      call.template(call.mountPath(), template);
      return call.admit(
          name -> api.pathVariable(getUri.invoke(args[0]), name),
          reply -> Answer.returning(api.response(reply)));
    };
  }

  private @Nullable Answer failed(Object providers, Method mapperOf, Object[] args)
      throws ReflectiveOperationException {
    RouteCall.currentThrew((Throwable) args[1]);
    Refusal refusal = Refusal.in((Throwable) args[1]);
    if (refusal == null) {
      return null;
    }
    RouteCall.currentRefused(refusal);
    for (Class<?> type = refusal.exception().getClass();
        refusal.isNamedBy(type.getName());
        type = type.getSuperclass()) {
      if (mapperOf.invoke(providers, type) != null) {
        args[1] = refusal.exception();
        return null;
      }
    }
    return Answer.returning(api.response(refusal.reply()));
  }
}
