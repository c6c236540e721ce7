package dev.fusebox.integrations.edge.springmvc;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.HandlerSearch;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.servlet.Exchange;
import dev.fusebox.integrations.edge.servlet.ServletApi;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names a route once Spring has found its handler, before any interceptor or argument resolver
 * runs.
 *
 * <p>While Spring looks for the handler of a refusal, each {@code @ExceptionHandler} that does not
 * name the exception is hidden. If none is left, the refusal is answered here.
 */
public final class SpringMvcHandlers implements Handlers {
  private static final String TEMPLATE =
      "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";
  private static final String VARIABLES =
      "org.springframework.web.servlet.HandlerMapping.uriTemplateVariables";

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (role.equals("choose")) {
      return (self, args) -> choose(args, hooked.getClassLoader());
    }
    ServletApi api = new ServletApi(hooked);
    return role.equals("route")
        ? (self, args) -> route(api, args[0])
        : (self, args) -> failed(api, args[0], args[1], (Throwable) args[3]);
  }

  private static @Nullable Answer route(ServletApi api, Object request)
      throws ReflectiveOperationException {
    if (!(RouteCall.serving() instanceof Exchange exchange) || exchange.isAdmitted()) {
      return null;
    }
    if (api.attribute(request, TEMPLATE) instanceof String template) {
      exchange.template(exchange.mountPath(), template);
    } else {
      exchange.byDecodedPath();
    }
    return exchange.admitOrAnswer(
        name ->
            api.attribute(request, VARIABLES) instanceof Map<?, ?> all
                ? (String) all.get(name)
                : null,
        false);
  }

  private static @Nullable Exit failed(
      ServletApi api, Object request, Object response, Throwable escaped)
      throws ReflectiveOperationException {
    RouteCall.currentThrew(escaped);
    Refusal refusal = Refusal.in(escaped);
    if (refusal == null) {
      return null;
    }
    RouteCall.currentRefused(refusal);
    api.setOutcome(response, refusal.outcome().key());
    HandlerSearch search = new HandlerSearch();
    search.open();
    return (returned, thrown) -> {
      search.close();
      if (thrown == null && !search.named) {
        api.amend(response, refusal);
      }
      Refusal unhandled = Refusal.in(thrown);
      if (unhandled == null || api.isCommitted(response)) {
        return null;
      }
      if (RouteCall.serving() instanceof Exchange exchange) {
        return exchange.answer(unhandled, response);
      }
      api.answer(request, response, unhandled);
      return Answer.returning(null);
    };
  }

  private static @Nullable Exit choose(Object[] args, ClassLoader spring) {
    HandlerSearch search = Scope.find(HandlerSearch.class);
    Refusal refusal = search == null ? null : Refusal.in((Throwable) args[0]);
    if (search == null || refusal == null) {
      return null;
    }
    args[0] = refusal.exception();
    return (chosen, thrown) -> {
      if (chosen == null) {
        return null;
      }
      boolean named =
          Arrays.stream(handledTypes(chosen, spring))
              .anyMatch(type -> refusal.isNamedBy(type.getName()));
      search.named |= named;
      return named ? null : Answer.returning(null);
    };
  }

  /** The types that a handler declares. Since Spring 6.2 the choice is a mapping, not a method. */
  private static Class<?>[] handledTypes(Object chosen, ClassLoader spring)
      throws ReflectiveOperationException {
    Method method =
        chosen instanceof Method plain
            ? plain
            : (Method) chosen.getClass().getMethod("getHandlerMethod").invoke(chosen);
    Class<?> marker = spring.loadClass("org.springframework.web.bind.annotation.ExceptionHandler");
    Annotation annotation =
        (Annotation)
            spring
                .loadClass("org.springframework.core.annotation.AnnotatedElementUtils")
                .getMethod("findMergedAnnotation", AnnotatedElement.class, Class.class)
                .invoke(null, method, marker);
    Class<?>[] listed = (Class<?>[]) marker.getMethod("value").invoke(annotation);
    return listed.length > 0 ? listed : method.getParameterTypes();
  }
}
