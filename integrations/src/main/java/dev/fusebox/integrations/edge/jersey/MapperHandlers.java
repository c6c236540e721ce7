package dev.fusebox.integrations.edge.jersey;

import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.jaxrs.JaxRsApi;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;

/** Answers a refusal in Jersey, unless one of the application's exception mappers names it. */
public final class MapperHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    Class<?> mapperType = hooked.getMethod("findMapping", Throwable.class).getReturnType();
    Method toResponse = mapperType.getMethod("toResponse", Throwable.class);
    JaxRsApi api = new JaxRsApi(toResponse.getReturnType());
    return (self, args) -> {
      RouteCall.currentThrew((Throwable) args[0]);
      Refusal refusal = Refusal.in((Throwable) args[0]);
      if (refusal == null) {
        return null;
      }
      RouteCall.currentRefused(refusal);
      args[0] = refusal.exception();
      return (found, thrown) -> {
        boolean named = found != null && names(found, refusal);
        // Jersey passes a mapper the exception that it asked about, which may be a wrapper.
        return Answer.returning(
            Proxy.newProxyInstance(
                mapperType.getClassLoader(),
                new Class<?>[] {mapperType},
                (proxy, method, arguments) -> {
                  if (!method.equals(toResponse)) {
                    return method.invoke(refusal, arguments);
                  }
                  return named
                      ? toResponse.invoke(found, refusal.exception())
                      : api.response(refusal.reply());
                }));
      };
    };
  }

  private static boolean names(Object mapper, Refusal refusal) {
    return Arrays.stream(mapper.getClass().getMethods())
        .filter(method -> method.getName().equals("toResponse") && method.getParameterCount() == 1)
        .anyMatch(method -> refusal.isNamedBy(method.getParameterTypes()[0].getName()));
  }
}
